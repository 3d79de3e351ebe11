import type { Declaration, Parameter } from '../expr/declaration.js';
import type { RowKernel } from '../generated/bindings.js';
import { cells, part, series } from './parameters.js';

function primitive(name: string, kernel: RowKernel, parameters: Parameter[], result?: 'boolean'): Declaration {
  return part(name, parameters, { kind: 'row', kernel }, result);
}

function rewritten(name: string, formula: string, parameters: Parameter[]): Declaration {
  return part(name, parameters, { kind: 'formula', formula });
}

export const OPERATORS: readonly Declaration[] = [
  primitive('+', 'plus', series('a', 'b')),
  part('-', series('a', 'b'), { kind: 'row', kernel: 'minus', ofTimes: true }),
  primitive('*', 'times', series('a', 'b')),
  primitive('/', 'divide', series('a', 'b')),
  primitive('%', 'remainder', series('a', 'b')),
  primitive('^', 'power', series('a', 'b')),
  primitive('unary-', 'negate', series('a')),
  primitive('==', 'equal', cells('a', 'b'), 'boolean'),
  primitive('!=', 'unequal', cells('a', 'b'), 'boolean'),
  part('<', cells('a', 'b'), { kind: 'row', kernel: 'below', forText: 'text <' }, 'boolean'),
  part('<=', cells('a', 'b'), { kind: 'row', kernel: 'atMost', forText: 'text <=' }, 'boolean'),
  rewritten('>', 'b < a', cells('a', 'b')),
  rewritten('>=', 'b <= a', cells('a', 'b')),
  primitive('&&', 'both', series('a', 'b'), 'boolean'),
  primitive('||', 'either', series('a', 'b'), 'boolean'),
  primitive('!', 'not', series('a'), 'boolean'),
  rewritten('?:', 'IF(condition, a, b)', [...series('condition'), ...cells('a', 'b')]),
];
