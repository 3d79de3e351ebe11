import type { Engine } from '../../api/engine/engine.js';
import type { Table } from '../../data/table.js';
import { finish } from '../../data/work.js';
import type { RunOptions } from '../../runtime/runner.js';
import { screened } from '../../store/query/screen.js';
import { checkDestination, writeTo } from '../output/destination.js';
import { encode } from '../output/formats.js';
import { tableChunks } from '../output/table.js';
import { ProgressBar } from '../progress.js';
import { withAttributes } from './attributes.js';
import { parseFormulas, parseKeys } from './formula-list.js';
import { gapWarning } from './gap-warning.js';
import { filesRead, type LoadedFiles, load, newEngine, warn } from './load.js';
import type { QueryFlags } from './query-flags.js';

type Formulas = Record<string, string>;

function compute(
  engine: Engine,
  formulas: Formulas,
  flags: QueryFlags,
  { timeOf }: LoadedFiles,
  progress: ProgressBar,
): Promise<Table> {
  const show = progress.stage('Computing');
  const onProgress: RunOptions['onProgress'] = ({ done, total }) => show(done / total);
  const common = { where: flags.where, ids: flags.ids, onProgress };
  const range = { from: timeOf(flags.from), to: timeOf(flags.to), ...common };
  if (flags.byTime) return engine.byTime(formulas, { by: parseKeys(flags.by), ...range });
  if (flags.history) return engine.history(formulas, range);
  return engine.latest(formulas, { at: timeOf(flags.at), maxAge: flags.maxAge, ...common });
}

/** Runs `quantframe query`. */
export async function runQuery(text: string, files: readonly string[], flags: QueryFlags): Promise<void> {
  const { format, out, byTime } = flags;
  const formulas = parseFormulas(text);
  const by = parseKeys(flags.by);
  if (out !== undefined) checkDestination(out, () => filesRead(files, flags));
  const engine = newEngine(flags);
  const progress = new ProgressBar();
  try {
    const texts = [Object.values(formulas), Object.values(by ?? {}), flags.where ?? []].flat();
    const read = await load(engine, texts, files, flags, progress);
    const { loaded, attributes } = read;
    const result = flags.explain ? undefined : await compute(engine, formulas, flags, read, progress);
    const run = (more: Formulas) =>
      compute(engine, { ...formulas, ...more }, { ...flags, where: undefined, ids: undefined }, read, progress);
    const onGaps =
      result && !byTime ? await gapWarning(loaded, result, { engine, history: !!flags.history, run }) : undefined;
    progress.clear();
    if (!result) return await writeTo(undefined, [`${engine.explain(formulas, { byTime, by })}\n`]);
    for (const warning of [...attributes.map(({ warning }) => warning), onGaps]) warn(warning);

    const rows = finish(screened(byTime ? result : await withAttributes(result, 'id', attributes), flags));
    const course =
      flags.history && !byTime && flags.limit === undefined
        ? ([result, result.columnNames.slice(2)] as const)
        : undefined;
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
