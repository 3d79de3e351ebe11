import { Engine, type EngineOptions, STARTED_POOL } from '../../api/engine/engine.js';
import { DataFrame } from '../../api/frame/data-frame.js';
import { isTemporal } from '../../data/data-type.js';
import type { Table } from '../../data/table.js';
import { finish } from '../../data/work.js';
import { namedColumns } from '../../expr/names.js';
import { parse } from '../../expr/parse.js';
import { DATA_FILES } from '../../io/input/file-names.js';
import { findName } from '../../io/input/names.js';
import { readSeriesTable } from '../../io/series/read-series.js';
import type { RunOptions } from '../../runtime/runner.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { screened } from '../../store/query/screen.js';
import { printable } from '../failure.js';
import { inputOf, pathsUnder } from '../file-flags.js';
import { bindFunctionFiles, FUNCTION_FILES } from '../function-file.js';
import { checkDestination, writeTo } from '../output/destination.js';
import { encode } from '../output/formats.js';
import { tableChunks } from '../output/table.js';
import { ProgressBar } from '../progress.js';
import { readingOptions } from '../reading-flags.js';
import { Attributes, readAttributes, withAttributes } from './attributes.js';
import { parseDerived, parseFormulas } from './formula-list.js';
import { FRAME, gapWarning } from './gap-warning.js';
import type { QueryFlags } from './query-flags.js';
import { resampled, tickColumns } from './resample.js';

type Formulas = Record<string, string>;

/** The paths of all files that a query reads. */
function filesRead(files: readonly string[], { join = [], functions = [] }: QueryFlags): string[] {
  return [...pathsUnder([...files, ...join], DATA_FILES), ...pathsUnder(functions, FUNCTION_FILES)];
}

/** Reads the files into the engine. The formulas are checked first, since reading may take long. */
async function load(
  engine: Engine,
  formulas: Formulas,
  files: readonly string[],
  flags: QueryFlags,
  progress: ProgressBar,
) {
  await bindFunctionFiles(engine.functions, flags.functions);
  const derived = parseDerived(flags.let);
  const texts = [...Object.values(formulas), ...Object.values(derived), ...(flags.where ? [flags.where] : [])];
  const named = namedColumns(texts.map(parse), engine.functions);
  const joined = await readAttributes(flags.join ?? [], flags);
  const uses = [...named.keys()].filter((name) => !findName(name, Object.keys(derived)));

  const ticks = flags.resample !== undefined && { ticks: true, uses: tickColumns(uses) };
  const options = {
    ...readingOptions(flags),
    uses,
    ...ticks,
    threads: flags.threads,
    onProgress: progress.stage('Reading'),
  };
  const { table: read, id, time } = await readSeriesTable(files.map(inputOf), options);
  const table = ticks ? await resampled(read, { id, time, uses }, flags) : read;
  const attributes = joined.map((file) => new Attributes(file, table.column(id)));
  const rows = await withAttributes(table, id, attributes);
  await engine.frames.bind(FRAME, DataFrame.from(rows), { id, time, derived });
  return { loaded: { rows, id, time, derived, uses }, attributes, dated: isTemporal(table.column(time).type) };
}

function compute(engine: Engine, formulas: Formulas, flags: QueryFlags, dated: boolean, progress: ProgressBar) {
  const show = progress.stage('Computing');
  const onProgress: RunOptions['onProgress'] = ({ done, total }) => show(done / total);
  const timeOf = (text?: string) => (text !== undefined && !dated && /^-?\d+$/.test(text) ? BigInt(text) : text);
  const common = { where: flags.where, ids: flags.ids, onProgress };
  if (flags.history) return engine.history(formulas, { from: timeOf(flags.from), to: timeOf(flags.to), ...common });
  return engine.latest(formulas, { at: timeOf(flags.at), maxAge: flags.maxAge, ...common });
}

/** Runs `quantframe query`. */
export async function runQuery(text: string, files: readonly string[], flags: QueryFlags): Promise<void> {
  const { format, out } = flags;
  const formulas = parseFormulas(text);
  if (out !== undefined) checkDestination(out, filesRead(files, flags));
  const engine = new Engine({ [STARTED_POOL]: sharedPool(flags.threads) } as EngineOptions);
  const progress = new ProgressBar();
  try {
    const { loaded, attributes, dated } = await load(engine, formulas, files, flags, progress);
    const result = flags.explain ? undefined : ((await compute(engine, formulas, flags, dated, progress)) as Table);
    const run = (more: Formulas) =>
      compute(
        engine,
        { ...formulas, ...more },
        { ...flags, where: undefined, ids: undefined },
        dated,
        progress,
      ) as Promise<Table>;
    const onGaps = result && (await gapWarning(loaded, result, { engine, history: !!flags.history, run }));
    progress.clear();
    if (!result) return await writeTo(undefined, [`${engine.explain(formulas)}\n`]);
    for (const warning of [...attributes.map(({ warning }) => warning), onGaps]) {
      if (warning) process.stderr.write(`quantframe: ${printable(warning)}\n`);
    }

    const rows = finish(screened(await withAttributes(result, 'id', attributes), flags));
    const course =
      flags.history && flags.limit === undefined ? ([result, result.columnNames.slice(2)] as const) : undefined;
    const columns = out === undefined && process.stdout.isTTY ? process.stdout.columns || 80 : undefined;
    const pieces =
      format === 'table'
        ? tableChunks({ rows, course, columns })
        : await encode(rows, format, { path: out, threads: flags.threads });
    // A bar would get in the way of output that ends up on the same terminal.
    await writeTo(
      out,
      out === undefined || format === 'arrow' || format === 'parquet'
        ? pieces
        : progress.writing(pieces, rows.numRows + 1),
    );
  } finally {
    progress.clear();
  }
}
