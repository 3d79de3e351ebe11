import type { Table } from '../column/table.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import { buildPanel } from '../exec/panel/build.js';
import type { Panel } from '../exec/panel/panel.js';
import { expr, type Formula } from '../expr/expr.js';
import { FormulaError } from '../expr/formula-error.js';
import type { FunctionTable } from '../expr/function-table.js';
import { matchingNames, resolveName } from '../expr/names.js';
import type { Span } from '../expr/node.js';
import { expand, type Scope } from '../plan/expand.js';

/** How to bind a frame. */
export interface FrameOptions {
  /** The column that tells the series apart. */
  readonly id: string;
  readonly time: string;
  /** Further columns, as formulas over the others. */
  readonly derived?: Readonly<Record<string, Formula>>;
}

/** A named panel that formulas can find by its columns. */
export interface ManagedFrame {
  readonly name: string;
  readonly panel: Panel;
  readonly columns: Scope['columns'];
}

/** The frames of one engine. */
export class FrameRegistry {
  readonly #frames = new Map<string, ManagedFrame>();
  readonly #functions: FunctionTable;

  constructor(functions: FunctionTable) {
    this.#functions = functions;
  }

  /** Copies a frame's rows, in any order, and makes its columns available to formulas. */
  async bind(name: string, rows: Table | { collect(): Promise<Table> }, options: FrameOptions): Promise<ManagedFrame> {
    checkOptions('bind', options, ['id', 'time', 'derived']);
    const table = 'collect' in rows ? await rows.collect() : rows;
    if (this.#frames.has(name)) throw new QuantframeError('ALREADY_BOUND', `A frame named ${name} is already bound.`);
    const [id, time] = [options.id, options.time].map((key) => resolveName(key, table.columnNames));
    const panel = buildPanel(table, { id, time });
    const derived = Object.entries(options.derived ?? {}).map(([key, formula]) => [key, expr(formula).node] as const);
    const columns: Scope['columns'] = new Map([
      ...[panel.id, panel.time, ...panel.fields].map(({ name, type }) => [name, type] as const),
      ...derived.map(([key, formula]) => [key, { kind: 'derived', formula }] as const),
    ] as never);
    expand(derived, { functions: this.#functions, columns });
    const frame = { name, panel, columns };
    this.#frames.set(name, frame);
    return frame;
  }

  /** The one frame that has all of the columns. */
  find(columns: ReadonlyMap<string, Span | undefined>): ManagedFrame {
    const frames = [...this.#frames.values()];
    if (frames.length === 0) throw new QuantframeError('NO_FRAME', 'No frame is bound. Call engine.frames.bind first.');
    const known = [...new Set(frames.flatMap((frame) => [...frame.columns.keys()]))];
    for (const [name, span] of columns) if (matchingNames(name, known).length === 0) resolveName(name, known, span);
    const has = (frame: ManagedFrame, name: string): boolean =>
      matchingNames(name, [...frame.columns.keys()]).length > 0;
    const matches = frames.filter((frame) => [...columns.keys()].every((name) => has(frame, name)));
    if (matches.length === 1) return matches[0];
    const found =
      matches.length === 0 ? 'No frame has' : `The frames ${matches.map(({ name }) => name).join(' and ')} each have`;
    throw new FormulaError('AMBIGUOUS_FRAME', `${found} all of the columns ${[...columns.keys()].join(', ')}.`);
  }
}
