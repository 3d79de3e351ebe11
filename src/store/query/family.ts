import { FormulaError } from '../../expr/formula-error.js';
import { printName } from '../../expr/print.js';
import type { Generation } from '../generation.js';
import { depthOf, statisticsOf } from '../statistics.js';
import type { Query } from './query.js';
import { isSuffix } from './suffix.js';

/** Frames that hold the same data to different depths. */
export interface Family {
  /** The one with the most history. */
  readonly deep: Generation;
  /** The others, from the smallest up. */
  readonly shallow: readonly Generation[];
}

/** Some frames as a family, if they are depths of the same data in these columns. */
export function asFamily(frames: readonly Generation[], columns: readonly string[], query: Query): Family | undefined {
  if (frames.length < 2) return frames[0] && { deep: frames[0], shallow: [] };
  const sizes = new Map(frames.map((frame) => [frame, depthOf(frame)?.rows ?? 0]));
  const shallow = frames.toSorted((a, b) => Number(sizes.get(a)) - Number(sizes.get(b)) || +!!b.remote - +!!a.remote);
  const deep = shallow.pop() as Generation;
  const { dataset } = deep.shape.options;
  const isKin = (frame: Generation): boolean =>
    dataset === undefined ? isSuffix(frame, deep, columns, query.functions) : frame.shape.options.dataset === dataset;
  return shallow.every(isKin) ? { deep, shallow } : undefined;
}

/** Those of some frames, each of which has all of a query's columns, that have every id that it lists. */
export function withListedIds(frames: readonly Generation[], query: Query): Generation[] {
  return frames.filter((frame) => {
    const { listed } = query.planFor(frame.shape);
    const ids = new Set(listed.size > 0 ? Array.from(statisticsOf(frame).keys(), String) : []);
    return [...listed.keys()].every((id) => ids.has(id));
  });
}

/** The error for frames that have the same columns, and are no family. */
export function ambiguity(frames: readonly Generation[], columns: readonly string[], query: Query): FormulaError {
  const names = frames.map(({ shape }) => shape.name);
  const shared = columns.map(printName).join(', ') || 'all that the formula reads';
  const problem = `The frames ${names.join(' and ')} each have ${shared}, with different rows.`;
  const qualify = columns.length > 0 ? `Write ${printName(`${names[0]}.${columns[0]}`)}, pick` : 'Pick';
  const remedy = `${qualify} one with the option frame, or bind them with one dataset if they are depths of the same data.`;
  return new FormulaError('AMBIGUOUS_FRAME', `${problem} ${remedy}`, query.columns.get(columns[0]));
}
