import { FrameRegistry } from '../catalog/frame-registry.js';
import type { Table } from '../column/table.js';
import { checkOptions } from '../errors/options.js';
import { type HistoryOptions, history } from '../exec/history.js';
import { type LatestOptions, latest } from '../exec/latest.js';
import type { Panel } from '../exec/panel/panel.js';
import { namedColumns } from '../expr/names.js';
import { FunctionRegistry } from '../expr/registry.js';
import { DECLARATIONS } from '../functions/built-ins.js';
import { expand } from '../plan/expand.js';
import { explain } from '../plan/explain.js';
import type { Plan } from '../plan/step.js';
import { Pool } from '../workers/pool.js';
import { type Formulas, namedFormulas, type ResultRow } from './formulas.js';

/** The options of an engine. */
export interface EngineOptions {
  /** How many workers large queries use. The default is the number of cores. With 1, all runs on the calling thread. */
  readonly threads?: number;
}

/** Runs formulas over bound frames. */
export class Engine {
  readonly functions: FunctionRegistry = new FunctionRegistry(DECLARATIONS);
  readonly frames: FrameRegistry = new FrameRegistry(this.functions);
  readonly #pool: Pool;

  constructor(options: EngineOptions = {}) {
    checkOptions('Engine', options, ['threads']);
    this.#pool = new Pool(options.threads);
  }

  /** One row for each id: its newest values. */
  async latest<F extends Formulas>(formulas: F, options: LatestOptions = {}): Promise<Table<ResultRow<F>>> {
    checkOptions('latest', options, ['at', 'maxAge', 'signal', 'onProgress']);
    return (await latest(...this.#plan(formulas), this.#pool, options)) as Table<ResultRow<F>>;
  }

  /** One row for each input row, by id and then time. */
  async history<F extends Formulas>(formulas: F, options: HistoryOptions = {}): Promise<Table<ResultRow<F>>> {
    checkOptions('history', options, ['from', 'to', 'signal', 'onProgress']);
    return (await history(...this.#plan(formulas), this.#pool, options)) as Table<ResultRow<F>>;
  }

  /** How formulas would run: the stages, the shared parts and the lookback. */
  explain(formulas: Formulas): string {
    return explain(this.#plan(formulas)[1]);
  }

  /** Stops the workers. It is optional: idle ones never keep a process alive. */
  close(): Promise<void> {
    return this.#pool.close();
  }

  #plan(formulas: Formulas): [Panel, Plan] {
    const named = namedFormulas(formulas);
    const { panel, columns } = this.frames.find(
      namedColumns(
        named.map(([, node]) => node),
        this.functions,
      ),
    );
    return [panel, expand(named, { functions: this.functions, columns })];
  }
}
