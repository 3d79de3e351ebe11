// What the commands that run formulas over files have in common.
import type { Command } from 'commander';
import { Engine, type EngineOptions, STARTED_POOL } from '../../api/engine/engine.js';
import { isTemporal } from '../../data/data-type.js';
import { namedColumns } from '../../expr/names.js';
import { parse } from '../../expr/parse.js';
import { DATA_FILES } from '../../io/input/file-names.js';
import { findName } from '../../io/input/names.js';
import type { SeriesOptions } from '../../io/series/options.js';
import { readUnchecked, type SeriesTable } from '../../io/series/read-series.js';
import type { TimeInput } from '../../runtime/panel/select.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { printable } from '../failure.js';
import { inputOf, pathsUnder } from '../file-flags.js';
import { countFrom, repeated } from '../flags.js';
import { bindFunctionFiles, FUNCTION_FILES } from '../function-file.js';
import type { ProgressBar } from '../progress.js';
import { readingOptions } from '../reading-flags.js';
import { Attributes, readAttributes, withAttributes } from './attributes.js';
import { parseDerived } from './formula-list.js';
import { FRAME, type Loaded } from './gap-warning.js';
import { type ResampleFlags, resampled, tickColumns } from './resample.js';

/** The flags that say what an engine is given. */
export interface LoadingFlags extends SeriesOptions, ResampleFlags {
  readonly let?: string[];
  readonly functions?: string[];
  readonly join?: string[];
}

/** Files that are in an engine. */
export interface LoadedFiles {
  readonly loaded: Loaded;
  readonly attributes: readonly Attributes[];
  /** A flag's time as their time column takes it. */
  timeOf(text: string | undefined): TimeInput | undefined;
}

/** Adds those of `LoadingFlags` that are not about reading. */
export function addLoadingFlags(command: Command): Command {
  return command
    .option('--let <definition>', "a derived column: 'Price = `Adj Close`'", repeated)
    .option('--functions <file>', 'your own functions, one definition a line', repeated)
    .option('--join <file>', 'a table with a row for each id, such as sectors', repeated)
    .option('--threads <count>', 'how many to use (default: one for each core)', countFrom(1));
}

/** The paths of all files that a command reads. */
export function filesRead(files: readonly string[], { join = [], functions = [] }: LoadingFlags): string[] {
  return [...pathsUnder([...files, ...join], DATA_FILES), ...pathsUnder(functions, FUNCTION_FILES)];
}

/** An engine on the workers that read the files. */
export function newEngine({ threads }: LoadingFlags): Engine {
  return new Engine({ [STARTED_POOL]: sharedPool(threads) } as EngineOptions);
}

/** Writes a warning, if there is one, to standard error. */
export function warn(warning: string | undefined): void {
  if (warning) process.stderr.write(`quantframe: ${printable(warning)}\n`);
}

/** Reads into an engine what some formulas need of the files. Those are checked first, since reading may take long. */
export async function load(
  engine: Engine,
  formulas: readonly string[],
  files: readonly string[],
  flags: LoadingFlags,
  progress: ProgressBar,
): Promise<LoadedFiles> {
  await bindFunctionFiles(engine.functions, flags.functions);
  const derived = parseDerived(flags.let);
  const named = namedColumns([...formulas, ...Object.values(derived)].map(parse), engine.functions);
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
  const bind = async ({ table: read, id, time }: SeriesTable): Promise<Omit<LoadedFiles, 'timeOf'>> => {
    const table = ticks ? await resampled(read, { id, time, uses }, flags) : read;
    const attributes = joined.map((file) => new Attributes(file, table.column(id)));
    const rows = await withAttributes(table, id, attributes);
    await engine.frames.bind(FRAME, rows, { id, time, derived });
    return { loaded: { rows, id, time, derived, uses }, attributes };
  };
  const read = await readUnchecked(files.map(inputOf), options);
  // Binding finds repeated keys at no cost, but making bars does not.
  const { loaded, attributes } = await bind(ticks ? await read.withoutRepeats() : read).catch(async (error) => {
    if (error?.code !== 'DUPLICATE_ROW') throw error;
    return bind(await read.withoutRepeats());
  });
  const isDated = isTemporal(loaded.rows.column(loaded.time).type);
  const timeOf = (text?: string) => (text !== undefined && !isDated && /^-?\d+$/.test(text) ? BigInt(text) : text);
  return { loaded, attributes, timeOf };
}
