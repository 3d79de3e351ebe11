import type { Constants, Positional } from '../expr/column-bodies.js';
import type { Declaration, Parameter } from '../expr/declaration.js';
import { cells, IGNORE_NULLS, MAX_WHOLE, whole } from './parameters.js';

/** One that takes a cell gives a cell. */
function windowFunction(
  name: string,
  description: string,
  parameters: readonly Parameter[],
  position: (constants: Constants) => Positional,
): Declaration {
  const result = parameters[0]?.kind === 'cell' ? 'cell' : undefined;
  return { name, category: 'Window functions', description, parameters, result, body: { kind: 'window', position } };
}

function shift(name: string, direction: 'earlier' | 'later'): Declaration {
  const fallback: Parameter = { name: 'default', kind: 'value', default: null, namedOnly: true };
  return windowFunction(
    name,
    `The value offset rows ${direction}, or the default where the partition has no such row.`,
    [...cells('x'), { ...whole('offset'), default: 1 }, fallback, IGNORE_NULLS],
    ({ offset, ignoreNulls, default: fallback }) => {
      return { kind: 'shift', offset: direction === 'later' ? offset : -offset, ignoreNulls, fallback };
    },
  );
}

function ranking(name: Extract<Positional, { kind: 'ranks' }>['name'], description: string): Declaration {
  return windowFunction(name, description, [], () => ({ kind: 'ranks', name }));
}

export const SQL_WINDOWS: readonly Declaration[] = [
  shift('lag', 'earlier'),
  shift('lead', 'later'),
  windowFunction(
    'nthValue',
    'The nth value of the frame, counted from 1.',
    [...cells('x'), whole('n', 1), IGNORE_NULLS],
    ({ n, ignoreNulls }) => ({ kind: 'pick', n, ignoreNulls }),
  ),
  windowFunction(
    'ntile',
    'Which of n buckets the row is in, from 1. The first buckets take the remainder.',
    [whole('n', 1)],
    ({ n }) => ({ kind: 'buckets', buckets: n }),
  ),
  windowFunction('rowNumber', "The row's position in its partition, from 1.", [], () => ({
    kind: 'buckets',
    buckets: MAX_WHOLE,
  })),
  ranking('rank', 'One more than the number of rows that sort strictly before this one.'),
  ranking('denseRank', 'The rank without gaps after ties.'),
  ranking('percentRank', 'The share of the other rows that sort strictly before this one, from 0 to 1.'),
  ranking('cumeDist', 'The share of the rows that sort before this one or tie with it.'),
];
