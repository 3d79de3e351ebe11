import { Column } from '../../../data/column.js';
import { BIGINT, type Field } from '../../../data/data-type.js';
import type { Condition } from '../../../data/source.js';
import { Table } from '../../../data/table.js';
import { FunctionTable } from '../../../expr/function-table.js';
import { FunctionRegistry } from '../../../expr/registry.js';
import type { Action } from '../../../ops/action.js';
import { inSteps } from '../../../ops/reader.js';
import { merged, type Pushdown, type Relation } from '../../../ops/relation.js';
import { widthOf } from '../../../ops/row-buffer.js';
import { expand } from '../../../plan/expand.js';
import { nodesBeneath, type Plan } from '../../../plan/node.js';
import { type HistoryRange, history } from '../../../runtime/history.js';
import { type Panel, rowsOf } from '../../../runtime/panel/panel.js';
import { type TimeInput, upTo, withIds } from '../../../runtime/panel/select.js';
import { storedTable } from '../../../runtime/panel/stored-table.js';
import type { Generation } from '../../../store/generation.js';
import { assemble } from '../../../store/query/assemble.js';
import { since } from '../../../store/query/narrow.js';
import { neededRows } from '../../../store/query/query-call.js';
import { isHidden, panelOf } from '../../../store/rows/rows.js';
import { listed } from './conditions.js';
import { scanLabel } from './scan.js';

/** One state of a managed frame, with the functions that its derived columns call. */
export interface FrameState {
  readonly generation: Generation;
  readonly functions: FunctionTable;
}

/** Whether a source of rows is a managed frame, or a state of one. */
export function isFrameState(source: unknown): source is FrameState {
  return (source as FrameState | undefined)?.functions instanceof FunctionTable;
}

/** The results of a plan are beside `id` and `time`, so a column's result is under another name. */
const resultName = (name: string): string => `column ${name}`;

function planOf({ generation, functions }: FrameState, names: readonly string[]): Plan {
  const formulas = names.map((name) => [resultName(name), { kind: 'name', name }] as const);
  return expand(formulas, { functions, columns: generation.shape.columns });
}

/** The range of times that holds every row which meets the conditions. */
function rangeOf(conditions: readonly Condition[], time: string): HistoryRange {
  let from: TimeInput | undefined;
  let to: TimeInput | undefined;
  for (const condition of conditions) {
    if (condition.column !== time || condition.operator === 'in' || condition.operator === '!=') continue;
    const value = condition.value as TimeInput;
    if (condition.operator[0] !== '<' && (from === undefined || value > from)) from = value;
    if (condition.operator[0] !== '>' && (to === undefined || value < to)) to = value;
  }
  return { from, to };
}

/** The plan for only the ids that the conditions list, unless a cross-section needs the others. */
function forListedIds(plan: Plan, conditions: readonly Condition[], id: Field): Plan {
  const [ids] = conditions.flatMap((condition) =>
    condition.column === id.name && listed(condition) ? [listed(condition)] : [],
  );
  const isCoupled = nodesBeneath(plan.outputs.map(({ node }) => node)).some(({ kind }) => kind === 'cross');
  const isSpelt = ids?.every((value) => ['string', 'number', 'bigint'].includes(typeof value));
  return { ...plan, listed: new Map(), universe: isSpelt && !isCoupled ? new Set(ids?.map(String)) : undefined };
}

/** A table for each id partition. Stored columns are views, and derived ones are computed as `history` would. */
async function* tablesOf(state: FrameState, derived: readonly Field[], pushdown: Pushdown, action: Action) {
  const { columns, conditions = [] } = pushdown;
  const { layout } = state.generation.rows;
  const computed = derived.filter(({ name }) => columns.includes(name));
  const stored = columns.filter((name) => !computed.some((field) => field.name === name));
  const plan = forListedIds(planOf(state, merged(columns, [layout.time.name])), conditions, layout.id);
  const options = { ...rangeOf(conditions, layout.time.name), signal: action.signal ?? new AbortController().signal };
  const needed = neededRows(state.generation, plan, {
    kind: 'history',
    options,
    runner: action.pool,
    signal: options.signal,
  });
  const whole = withIds(panelOf(await assemble(state.generation, needed)), plan.universe);
  const { idPartitions } = upTo(whole, needed.last);
  const panels = idPartitions.map(
    (own): Panel => ({ ...whole, idPartitions: [since(own, needed.first ?? -Infinity)] }),
  );

  let results: Table | undefined;
  const sizes = panels.map(rowsOf);
  const rows = sizes.reduce((sum, size) => sum + size, 0);
  if (computed.length > 0) {
    action.memory.check('The derived columns', { rows, bytes: rows * widthOf(computed) });
    const names = computed.map(({ name }) => name);
    const own = planOf(state, names);
    // Formulas with lists of ids have no rows for the others, unless a column stands beside them.
    const all = own.outputs.some(({ ids }) => !ids) ? own : planOf(state, [...names, layout.time.name]);
    results = await history(whole, { ...all, listed: plan.listed }, action.pool, options);
  }
  for (let done = 0, rowsDone = 0; done < panels.length; done++) {
    const index = pushdown.backwards ? panels.length - 1 - done : done;
    const first = pushdown.backwards ? rows - rowsDone - sizes[index] : rowsDone;
    rowsDone += sizes[index];
    const added = computed.map(({ name, type }) => {
      const { chunks } = (results as Table).column(resultName(name)).slice(first, first + sizes[index]);
      return [name, new Column(type, chunks)] as const;
    });
    yield* inSteps(new Table([...storedTable(panels[index], stored).columns, ...added], sizes[index]), pushdown);
  }
}

/** A generation's rows, by id and then time, with its derived columns after the stored ones. */
export function scanManaged({ generation, functions }: FrameState): Relation {
  const state = { generation, functions: functions instanceof FunctionRegistry ? functions.frozen : functions };
  const { shape, rows, remote } = generation;
  const names = Object.keys(shape.options.derived ?? {});
  const { outputs } = planOf(state, names);
  const derived = names.map((name): Field => {
    const isExact = outputs.some(({ lowBitsOf }) => lowBitsOf === resultName(name));
    const { node } = outputs.find((output) => output.name === resultName(name)) as Plan['outputs'][number];
    return { name, type: isExact ? BIGINT : node.type };
  });
  return {
    schema: [rows.layout.id, rows.layout.time, ...rows.layout.fields.filter((field) => !isHidden(field)), ...derived],
    numRows: remote ? undefined : rowsOf(panelOf(rows)),
    plan: (pushdown) => ({
      label: () => scanLabel(pushdown, `the frame ${shape.name}`),
      inputs: [],
      batches: (action) => tablesOf(state, derived, pushdown, action),
    }),
  };
}
