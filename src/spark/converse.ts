import { pathToFileURL } from 'node:url';
import { Engine } from '../api/engine/engine.js';
import { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import type { FunctionTable } from '../expr/function-table.js';
import { byTimeStages } from './by-time.js';
import { describe } from './describe.js';
import { historyStages } from './history.js';
import { latestStages } from './latest.js';
import { receive, send } from './messages.js';
import { planQuery, type SparkRequest } from './query.js';
import type { SparkStage } from './stage.js';

/** The adapter's first message. */
interface Opening {
  readonly request: SparkRequest;
  readonly found?: readonly string[];
  /** A task says which stage it runs, and which version of quantframe planned it. */
  readonly stage?: number;
  readonly version?: string;
}

async function functionsOf({ modules, functions }: SparkRequest): Promise<FunctionTable> {
  const registry = new Engine({ threads: 1 }).functions;
  for (const path of modules) {
    const { default: definitions } = await import(pathToFileURL(path).href).catch((cause) => {
      throw new QuantframeError('BAD_MODULE', `Cannot load ${path}: ${cause.message}`, { cause });
    });
    if (!definitions) throw new QuantframeError('BAD_MODULE', `${path} has no default export of definitions.`);
    for (const definition of [definitions].flat()) registry.bind(definition);
  }
  for (const definition of functions) registry.bind(definition);
  return registry;
}

async function runBatches({ reads, run }: SparkStage, messages: AsyncIterable<Uint8Array>): Promise<void> {
  // The driver only plans, and so never waits for Arrow's reader and writer to load.
  const [{ fromArrow }, { ipcPieces }] = await Promise.all([
    import('../io/arrow/read.js'),
    import('../io/arrow/write.js'),
  ]);
  for await (const bytes of messages) {
    const { columns } = await fromArrow(bytes, { copy: false }).collect();
    const rows = new Table(Array.from(columns.values(), (column, i) => [reads[i].name, column]));
    send(ipcPieces(await run(rows), 'stream'));
  }
}

/** Answers the adapter on standard input and output: the driver with a description, and a task batch for batch. */
export async function converse(version: string): Promise<void> {
  const messages = receive();
  const opening: Opening = JSON.parse(new TextDecoder().decode((await messages.next()).value));
  if (opening.stage !== undefined && opening.version !== version) {
    const problem = `This executor has quantframe ${version}, but the driver has ${opening.version}.`;
    throw new QuantframeError('VERSION_MISMATCH', problem);
  }
  const query = planQuery(opening.request, await functionsOf(opening.request));
  const stages = { latest: latestStages, history: historyStages, byTime: byTimeStages }[opening.request.kind](query);
  const { stage, found } = opening;
  const answer = stage === undefined ? { version, ...(await describe(query, stages, found)) } : {};
  send([new TextEncoder().encode(JSON.stringify(answer))]);
  if (stage !== undefined) await runBatches(stages[stage], messages);
}
