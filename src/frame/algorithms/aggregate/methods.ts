import type { Column } from '../../../column/column.js';
import type { Reducer } from '../../bind/aggregates.js';
import { floatColumn } from '../cells/columns.js';
import { splitLimbs } from '../cells/limbs.js';
import { addUp, comoments, mergeComoments, numbersOf, totals } from './moments.js';

const asColumns = (arrays: readonly Float64Array[]): Column[] => arrays.map((values) => floatColumn([values]));

/** Each group's count and sum. */
export const sumAll: Reducer = async ([column], groups, action) => asColumns(await action.run(totals(column, groups)));

/** Adds up partial counts and sums. */
export const sumStates: Reducer = async (state, groups) =>
  asColumns(state.map((column) => addUp(numbersOf(column), groups)));

/** Each group's co-moments, of two columns or of one with itself. */
export const multiply: Reducer = async ([x, y = x], groups, action) =>
  asColumns(await action.run(comoments(x, y, groups)));

/** Merges partial co-moments. */
export const mergeProducts: Reducer = async (state, groups) => asColumns(mergeComoments(state.map(numbersOf), groups));

/** Each group's count, and the sums of its bigints' limbs. */
export const sumLimbs: Reducer = async ([column], groups, action) => {
  const state: Column[] = [];
  for (const limb of await action.run(splitLimbs(column))) {
    const [counts, sums] = await sumAll([limb], groups, action);
    state.push(...(state.length === 0 ? [counts, sums] : [sums]));
  }
  return state;
};
