import { isTemporal } from '../../data/data-type.js';
import { NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import { FormulaError } from '../../expr/formula-error.js';
import { matchingNames, resolveName } from '../../expr/names.js';
import { printName } from '../../expr/print.js';
import type { Generation } from '../generation.js';
import { depthOf, spacingOf, statisticsOf } from '../statistics.js';
import type { Moment } from '../timeline.js';
import type { Query } from './query.js';
import { isSuffix } from './suffix.js';

/** Frames that can supply the same columns. */
export interface Family {
  readonly columns: readonly string[];
  /** The one with the most history, and the others from the smallest up. */
  readonly deep: Generation;
  readonly shallow: readonly Generation[];
}

/** How the rows of a joined frame are matched with those of the main one. */
export interface Matching {
  /** Whether a row lasts until the id's next one, or is only for its own time. */
  readonly asOf: boolean;
  /** Its rows are for whole days, and the main frame's are within days. So a row is known only once its day is over. */
  readonly afterDay: boolean;
}

/** The frame whose rows a query's result has, and those that are joined to it. */
export interface Route {
  readonly main: Family;
  readonly joined: readonly (Family & Matching)[];
}

const DAY_NS = Number(NS_PER_DAY);
/** A frame whose rows are this many times further apart than another's is slower data. */
const SLOWER = 2;
/** Rows 60 days or more apart are slow data even beside a frame whose pace is not yet known. */
const SLOW_NS = 60 * DAY_NS;

/** Every frame of a route, the main one first. */
export function generationsOf({ main, joined }: Route): Generation[] {
  return [main, ...joined].flatMap(({ deep, shallow }) => [deep, ...shallow]);
}

/** Whether a frame has a column, stored or derived. */
export function hasColumn({ shape: { columns } }: Generation, name: string): boolean {
  return columns.has(name) || matchingNames(name, [...columns.keys()]).length > 0;
}

function isKey({ rows: { layout } }: Generation, name: string): boolean {
  return matchingNames(name, [layout.id.name, layout.time.name]).length > 0;
}

function familyOf(frames: readonly Generation[], columns: readonly string[], query: Query): Family {
  if (frames.length === 1) return { columns, deep: frames[0], shallow: [] };
  const sizes = new Map(frames.map((frame) => [frame, depthOf(frame) ?? { rows: 0, first: Infinity }]));
  const bySize = frames.toSorted(
    (a, b) => Number(sizes.get(a)?.rows) - Number(sizes.get(b)?.rows) || +!!b.remote - +!!a.remote,
  );
  const deep = bySize.pop() as Generation;
  const { dataset } = deep.shape.options;
  const isKin = (frame: Generation): boolean =>
    dataset === undefined ? isSuffix(frame, deep, columns, query.functions) : frame.shape.options.dataset === dataset;
  if (bySize.every(isKin)) return { columns, deep, shallow: bySize };
  const names = frames.map(({ shape }) => shape.name).join(' and ');
  const problem = `The frames ${names} each have ${columns.map(printName).join(', ') || 'all that the formula reads'}, with different rows.`;
  const remedy = 'Pick one with the option frame, or bind them with one dataset if they are depths of the same data.';
  throw new FormulaError('AMBIGUOUS_FRAME', `${problem} ${remedy}`, query.columns.get(columns[0]));
}

/** Those of the frames that have every id that the formulas list, if any do. */
function withListedIds(frames: readonly Generation[], query: Query): readonly Generation[] {
  if (frames.length === 1) return frames;
  const knowing = frames.filter((frame) => {
    const { listed } = query.planFor(frame.shape);
    const ids = new Set(listed.size > 0 ? Array.from(statisticsOf(frame).keys(), String) : []);
    return [...listed.keys()].every((id) => ids.has(id));
  });
  return knowing.length > 0 ? knowing : frames;
}

function joinedRoute(families: readonly Family[], named: Generation | undefined): Route {
  const typeOf = ({ deep }: Family) => deep.rows.layout.time.type;
  const odd = families.find((family) => isTemporal(typeOf(family)) !== isTemporal(typeOf(families[0])));
  if (odd) {
    const names = [families[0], odd].map(({ deep }) => deep.shape.name).join(' and ');
    throw new FormulaError('TYPE_MISMATCH', `${names} cannot be joined: one has dates for times, and one has numbers.`);
  }
  const spacings = families.map((family) => spacingOf(family.deep) * Number(stepOf(typeOf(family))));
  const fastest = Math.min(...spacings);
  const isSlow = (family: Family): boolean =>
    family.deep.shape.options.asOf ?? spacings[families.indexOf(family)] >= SLOWER * fastest;
  const edge = (family: Family, side: 'first' | 'last'): number =>
    Number(depthOf(family.deep)?.[side]) * Number(stepOf(typeOf(family)));
  // Today's quotes have one row for each id, as sectors do, but joined as of the others' rows they would reach none.
  const slow = isTemporal(typeOf(families[0])) ? SLOW_NS : Infinity;
  const isNewest = (family: Family, index: number): boolean =>
    spacings[index] === Infinity &&
    !family.deep.shape.options.asOf &&
    families.every((other, i) => i === index || (spacings[i] >= slow && edge(other, 'last') < edge(family, 'first')));
  const newest = families.find(isNewest);
  const main =
    families.find(({ deep }) => deep === named) ?? newest ?? families.find((family) => !isSlow(family)) ?? families[0];
  const asOf = (family: Family): boolean => family.deep.shape.options.asOf ?? (main === newest || isSlow(family));
  const intraday = (family: Family): boolean =>
    isTemporal(typeOf(family)) && spacings[families.indexOf(family)] < DAY_NS;
  const joined = families
    .filter((family) => family !== main)
    .map((family) => ({
      ...family,
      asOf: asOf(family),
      afterDay: asOf(family) && intraday(main) && !intraday(family),
    }));
  return { main, joined };
}

/** Finds the frames for a query's columns. `elsewhere` gives further names to offer for a misspelt one. */
export function routeOf(moment: Moment, query: Query, frame: string | undefined, elsewhere: () => string[]): Route {
  const frames = [...moment.frames.values()];
  const columns = [...query.columns.keys()];
  const named = frame === undefined ? undefined : moment.frames.get(frame);
  if (frame !== undefined && !named) {
    throw new QuantframeError(
      'UNKNOWN_FRAME',
      `There is no frame ${frame}. ${suggest(frame, [...moment.frames.keys()])}`,
    );
  }
  for (const name of query.defined) {
    const other = frames.find((candidate) => hasColumn(candidate, name));
    if (other)
      throw new FormulaError(
        'AMBIGUOUS_FRAME',
        `${name} is both defined by a formula and a column of ${other.shape.name}.`,
      );
  }
  const complete = (named ? [named] : frames).filter((candidate) =>
    columns.every((name) => hasColumn(candidate, name)),
  );
  if (complete.length > 0) return { main: familyOf(withListedIds(complete, query), columns, query), joined: [] };

  const defined = [...moment.views.values()].flatMap((view) => [...view.keys()]);
  const known = [...new Set([...frames.flatMap(({ shape }) => [...shape.columns.keys()]), ...defined, ...elsewhere()])];
  if (frames.length === 0 && elsewhere().length === 0) {
    throw new QuantframeError('NO_FRAME', 'No frame is bound. Call engine.frames.bind first.');
  }
  const groups = new Map<string, { owners: Generation[]; columns: string[] }>(
    named && [[frame as string, { owners: [named], columns: [] }]],
  );
  for (const name of columns.toSorted((a, b) => +frames.some((f) => isKey(f, a)) - +frames.some((f) => isKey(f, b)))) {
    const owners = frames.filter((candidate) => hasColumn(candidate, name));
    if (owners.length === 0) {
      resolveName(name, known, query.columns.get(name));
      throw new FormulaError('UNKNOWN_COLUMN', `The repository lists ${name}, but its dataset has no such column.`);
    }
    // A column goes with frames that are already in use, if they have it.
    const used = [...groups.values()].find((group) => group.owners.every((owner) => owners.includes(owner)));
    const isSure =
      used && (used.owners.length === owners.length || used.owners[0] === named || isKey(used.owners[0], name));
    if (isSure) used.columns.push(name);
    else groups.set(owners.map(({ shape }) => shape.name).join('\0'), { owners, columns: [name] });
  }
  if (groups.size === 0) throw new QuantframeError('NO_FRAME', 'No frame is bound. Call engine.frames.bind first.');
  return joinedRoute(
    Array.from(groups.values(), (group) => familyOf(group.owners, group.columns, query)),
    named,
  );
}
