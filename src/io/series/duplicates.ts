// Rows that share an id and a time.
import { type Chunk, isMissing } from '../../data/chunk.js';
import { jointCodes } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { keySlices } from '../../data/key-slices.js';
import { toNumbers } from '../../data/numbers.js';
import type { Table } from '../../data/table.js';
import { finish } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import { localRuntime } from '../../wasm/load.js';
import { runKernel } from '../../wasm/tables.js';
import { option } from '../input/messages.js';
import type { SeriesOptions } from './options.js';

/** What became of the rows that share their keys with another. */
export interface Duplicates {
  /** The rows to leave out, ascending. */
  readonly dropped: Int32Array;
  /** If rows that differ are left, what to do about them. */
  readonly remedy?: string;
}

/** Whether every series is in order of time, or every one in reverse. That rules out duplicates without a table of keys. */
function isOrdered(ids: Column, times: Column): boolean {
  if (times.type.kind === 'string') return false;
  const { slices, count } = keySlices(ids);
  const runtime = localRuntime();
  const rises = (direction: number): boolean => {
    const last = runtime.place(new Float64Array(count).fill(-Infinity));
    return slices.every(({ start, codes, keyOf }) => {
      const chunk = flatten(times.slice(start, start + codes.length));
      const values = chunk.values instanceof Int32Array ? chunk.values : toNumbers(chunk);
      return (
        runKernel(
          'keepsRising',
          { reads: [keyOf, codes, values] },
          last,
          codes.length,
          Number(values instanceof Float64Array),
          direction,
        ) === 1
      );
    });
  };
  return [1, -1].some((direction) => runtime.scoped(() => rises(direction)));
}

/** The columns that can be read. The error of any other waits until it is used. */
function readableColumns(table: Table): [name: string, chunk: Chunk][] {
  return [...table.columns].flatMap(([name, column]): [string, Chunk][] => {
    try {
      return [[name, flatten(column)]];
    } catch (error) {
      if (error instanceof QuantframeError) return [];
      throw error;
    }
  });
}

function differ(chunk: Chunk, a: number, b: number): boolean {
  return isMissing(chunk, a) ? !isMissing(chunk, b) : isMissing(chunk, b) || chunk.values[a] !== chunk.values[b];
}

function remedyFor(idColumns: readonly string[], label: string | undefined): string {
  const choice = `${option('duplicates', 'first')} or ${option('duplicates', 'last')}`;
  const bars = 'If they are ticks, make bars of them with resample (--resample 1m).';
  if (label === undefined) return `To keep one of them, set ${choice}. ${bars}`;
  const ids = option('id', idColumns.length > 0 ? [...idColumns, label] : label);
  return `If ${label} tells series apart, set ${ids}. To keep one of the rows, set ${choice}. ${bars}`;
}

/**
 * Finds the rows that repeat another exactly, or that lose to it under `policy`. `idColumns` are the files' own columns
 * that make up the id. It gives nothing if all keys differ.
 */
export function findDuplicates(
  table: Table,
  keys: { id: string; time: string; idColumns: readonly string[] },
  policy: SeriesOptions['duplicates'],
): Duplicates | undefined {
  const [ids, times] = [keys.id, keys.time].map((name) => table.column(name));
  if (isOrdered(ids, times)) return undefined;
  const { codes, count } = finish(jointCodes([flatten(ids), flatten(times)], table.numRows));
  const holders = new Int32Array(count).fill(-1);
  const dropped: number[] = [];
  let columns: [string, Chunk][] | undefined;
  let remedy: string | undefined;
  for (let row = 0; row < codes.length; row++) {
    const holder = holders[codes[row]];
    if (holder < 0 || policy === 'last') holders[codes[row]] = row;
    if (holder < 0) continue;
    const differing = policy
      ? []
      : (columns ??= readableColumns(table)).filter(([, chunk]) => differ(chunk, holder, row));
    if (differing.length === 0) dropped.push(policy === 'last' ? holder : row);
    else remedy ??= remedyFor(keys.idColumns, differing.find(([, chunk]) => chunk.dictionary && !chunk.validity)?.[0]);
  }
  return dropped.length > 0 || remedy ? { dropped: Int32Array.from(dropped).sort(), remedy } : undefined;
}
