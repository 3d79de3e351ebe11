import { QuantframeError } from '../../errors/error.js';
import { suggest } from '../../errors/suggest.js';
import { FormulaError } from '../../expr/formula-error.js';
import { matchingNames, resolveName, unqualified } from '../../expr/names.js';
import { ABSENT_KEYS, hasBothKeys } from '../absent-keys.js';
import type { Generation } from '../generation.js';
import type { Moment } from '../timeline.js';
import { ambiguity, asFamily, type Family, withListedIds } from './family.js';
import { checkJoinable, finestOf, lackOfKeys, withAllKeys } from './finest.js';
import type { Query } from './query.js';

/** Where a column that a formula names is: its frame, and its name there. */
export interface ColumnOrigin extends Family {
  readonly column: string;
}

/** The frames that a query reads. */
export interface Route {
  /** The frame whose rows the result has, with the shallower ones that could answer in its place. */
  readonly main: Family;
  /** The others, by name. */
  readonly joined: ReadonlyMap<string, Generation>;
  /** For each formula, the origin of each column. It is absent if all are plain columns of the main frame. */
  readonly origins?: readonly ReadonlyMap<string, ColumnOrigin>[];
  /** The frame that the option `frame` chose. All that reads it runs on its rows. */
  readonly chosen?: Generation;
}

const NO_FRAMES: Route['joined'] = new Map();

/** Every frame of a route, the main one first. */
export function generationsOf({ main, joined }: Route): Generation[] {
  return [main.deep, ...main.shallow, ...joined.values()];
}

function hasColumn({ shape: { columns } }: Generation, name: string): boolean {
  return columns.has(name) || matchingNames(name, [...columns.keys()]).length > 0;
}

function isKey({ shape }: Generation, name: string): boolean {
  const [id, time] = shape.columns.keys();
  return matchingNames(name, [id, time]).length > 0;
}

/** The origin of a name such as `weekly.Close`. */
function qualifiedOrigin(frames: readonly Generation[], name: string): ColumnOrigin | undefined {
  for (const deep of frames) {
    const column = unqualified(name, deep.shape.name);
    if (column !== undefined && hasColumn(deep, column)) return { deep, shallow: [], column };
  }
}

/** Whether any of some frames has a column, under its own name or one that is qualified. */
export function isBound(frames: readonly Generation[], name: string): boolean {
  return frames.some((frame) => hasColumn(frame, name)) || qualifiedOrigin(frames, name) !== undefined;
}

function finestAmong(frames: Iterable<Generation>, chosen: Generation | undefined): Generation {
  const distinct = [...new Set(frames)];
  checkJoinable(distinct);
  const candidates = withAllKeys(distinct);
  const isChosen = chosen !== undefined && distinct.includes(chosen);
  if (isChosen ? !candidates.includes(chosen) : candidates.length === 0) throw lackOfKeys(distinct);
  return isChosen ? chosen : finestOf(candidates);
}

/** Finds the frames for one query's columns. */
class Router {
  constructor(
    readonly frames: readonly Generation[],
    readonly query: Query,
    readonly chosen: Generation | undefined,
  ) {}

  /** A formula's columns are found without regard to the other formulas, so that those cannot change its value. */
  route(): Route {
    const { chosen, query } = this;
    const origins = query.columnsByFormula.map((names) => this.#valueOrigins(names));
    const read = (): Generation[] => origins.flatMap((own) => Array.from(own.values(), ({ deep }) => deep));
    const valueFrames = [...(chosen ? [chosen] : []), ...read()];
    if (valueFrames.length === 0) return { main: this.#familyWith([...query.columns.keys()]), joined: NO_FRAMES };
    for (const [index, own] of origins.entries()) {
      const ownFrames = Array.from(own.values(), ({ deep }) => deep);
      for (const key of query.columnsByFormula[index]) {
        if (!own.has(key)) own.set(key, this.#keyOrigin(key, ownFrames.length > 0 ? ownFrames : valueFrames));
      }
    }
    const all = [...valueFrames, ...read()];
    const deep = finestAmong(all, chosen);
    const joined = new Map(all.filter((frame) => frame !== deep).map((frame) => [frame.shape.name, frame]));
    const entries = origins.flatMap((own) => [...own]);
    if (joined.size > 0 || entries.some(([name, { column }]) => name !== column)) {
      return { main: { deep, shallow: [] }, joined, origins, chosen };
    }
    const serves = (frame: Generation): boolean =>
      entries.every(([name, { shallow }]) => shallow.includes(frame) || isKey(frame, name));
    return { main: { deep, shallow: entries[0]?.[1].shallow.filter(serves) ?? [] }, joined };
  }

  /** The origins of those of a formula's columns that are not ids or times. */
  #valueOrigins(names: readonly string[]): Map<string, ColumnOrigin> {
    const { frames, chosen } = this;
    const ownersOf = (name: string): Generation[] => frames.filter((frame) => hasColumn(frame, name));
    const isPlain = (name: string): boolean => ownersOf(name).length > 0;
    const values = names.filter((name) => !isPlain(name) || !ownersOf(name).every((owner) => isKey(owner, name)));
    const free = values.filter((name) => isPlain(name) && !(chosen && hasColumn(chosen, name)));
    const together = free.length > 0 && this.#having(free).length > 0 ? this.#familyWith(free) : undefined;
    const originOf = (column: string): ColumnOrigin => {
      if (!isPlain(column)) return qualifiedOrigin(frames, column) as ColumnOrigin;
      if (!free.includes(column)) return { deep: chosen as Generation, shallow: [], column };
      return { ...(together ?? this.#familyWith([column])), column };
    };
    return new Map(values.map((name) => [name, originOf(name)]));
  }

  /** An id or a time is that of the finest of the frames in use that have it. */
  #keyOrigin(column: string, used: readonly Generation[]): ColumnOrigin {
    const owners = used.filter((frame) => hasColumn(frame, column));
    if (owners.length === 0) return { ...this.#familyWith([column]), column };
    return { deep: finestAmong(owners, this.chosen), shallow: [], column };
  }

  #having(columns: readonly string[]): Generation[] {
    // An index that has a Close too must be named: spx.Close.
    const yields = (frame: Generation, name: string): boolean =>
      !hasBothKeys(frame) && this.frames.some((other) => hasBothKeys(other) && hasColumn(other, name));
    return this.frames.filter((frame) => columns.every((name) => hasColumn(frame, name) && !yields(frame, name)));
  }

  /** The frames that have these columns. Unrelated ones are told apart by the query's other columns, or by its ids. */
  #familyWith(columns: readonly string[]): Family {
    const { query } = this;
    const owners = this.#having(columns);
    const own = asFamily(owners, columns, query);
    if (own) return own;
    const all = [...query.columns.keys()];
    const complete = this.#having(all);
    const family = asFamily(complete, all, query) ?? asFamily(withListedIds(complete, query), all, query);
    if (family) return family;
    throw ambiguity(owners.length > 0 ? owners : this.frames, columns, query);
  }
}

function checkColumns(moment: Moment, query: Query, elsewhere: () => string[]): void {
  const frames = [...moment.frames.values()];
  for (const name of query.defined.keys()) {
    const other = frames.find((candidate) => hasColumn(candidate, name));
    if (!other) continue;
    throw new FormulaError(
      'AMBIGUOUS_FRAME',
      `${name} is both defined by a formula and a column of ${other.shape.name}.`,
    );
  }
  const unknown = [...query.columns.keys()].find((name) => !isBound(frames, name));
  if (frames.length === 0 && (unknown === undefined || elsewhere().length === 0)) {
    throw new QuantframeError('NO_FRAME', 'No frame is bound. Call engine.frames.bind first.');
  }
  if (unknown === undefined) return;
  const owners = [...frames.map(({ shape }) => [shape.name, shape.columns] as const), ...moment.views];
  const spelled = (frame: string, column: string): string => (unknown.includes('.') ? `${frame}.${column}` : column);
  const known = owners.flatMap(([frame, columns]) =>
    [...columns.keys()].filter((column) => !ABSENT_KEYS.has(column)).map((column) => spelled(frame, column)),
  );
  resolveName(unknown, [...new Set([...known, ...elsewhere()])], query.columns.get(unknown));
  throw new FormulaError('UNKNOWN_COLUMN', `The repository lists ${unknown}, but its dataset has no such column.`);
}

/** Finds the frames for a query's columns. `elsewhere` gives further names to offer for a misspelt one. */
export function routeOf(moment: Moment, query: Query, frame: string | undefined, elsewhere: () => string[]): Route {
  const chosen = frame === undefined ? undefined : moment.frames.get(frame);
  if (frame !== undefined && !chosen) {
    throw new QuantframeError(
      'UNKNOWN_FRAME',
      `There is no frame ${frame}. ${suggest(frame, [...moment.frames.keys()])}`,
    );
  }
  checkColumns(moment, query, elsewhere);
  const frames = [...moment.frames.values()];
  const only = chosen ?? (frames.length === 1 ? frames[0] : undefined);
  if (only && [...query.columns.keys()].every((name) => hasColumn(only, name))) {
    return { main: { deep: only, shallow: [] }, joined: NO_FRAMES };
  }
  return new Router(frames, query, chosen).route();
}

/** The frame of a route that has this name. */
export function frameNamed({ main, joined }: Route, name: string): Generation {
  return joined.get(name) ?? main.deep;
}

/** The name of the frame whose rows a computation over some of a route's frames has. */
export function finestIn(route: Route, names: readonly string[]): string {
  const frames = names.map((name) => frameNamed(route, name));
  const meetOnMain = withAllKeys(frames).length === 0;
  return (meetOnMain ? route.main.deep : finestAmong(frames, route.chosen)).shape.name;
}
