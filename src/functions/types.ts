import { cast } from '../data/cells/cast.js';
import { cellsBeside } from '../data/cells/constants.js';
import { areListed } from '../data/cells/map-distinct.js';
import { BOOLEAN, type DataType, TIMESTAMP } from '../data/data-type.js';
import type { ColumnMap, TypedCall } from '../expr/column-bodies.js';
import type { Declaration, Parameter } from '../expr/declaration.js';

const category = 'Casts and lists';

/** The types that a cast can name. */
export const NAMED_TYPES: ReadonlyMap<string, DataType> = new Map<string, DataType>([
  ...(['float', 'integer', 'bigint', 'boolean', 'string', 'date'] as const).map((kind) => [kind, { kind }] as const),
  ['timestamp', TIMESTAMP],
  ...(['s', 'ms', 'us', 'ns'] as const).map((unit) => [`timestamp[${unit}]`, { kind: 'timestamp', unit }] as const),
]);

const ANY: Parameter = { name: 'x', kind: 'any' };
const TYPE: Parameter = { name: 'type', kind: 'choice', choices: [...NAMED_TYPES.keys()] };

/** A value that does not fit is an error that names `subject`, or else missing. A timestamp keeps its zone. */
function casting({ types: [from], constants }: TypedCall, subject?: string): ColumnMap {
  const named = NAMED_TYPES.get(constants.type) as DataType;
  const type = named.kind === 'timestamp' && from.kind === 'timestamp' ? { ...from, ...named } : named;
  return { type, run: ([column]) => cast(column, type, subject) };
}

export const TYPE_FUNCTIONS: readonly Declaration[] = [
  {
    name: 'cast',
    category,
    description: 'x as another type. A value that cannot be converted is an error.',
    example: "cast(date, 'string')",
    parameters: [ANY, TYPE],
    body: { kind: 'map', prepare: (call) => casting(call, call.subject) },
  },
  {
    name: 'tryCast',
    category,
    description: 'x as another type, missing where it cannot be converted.',
    example: "tryCast(Close, 'integer')",
    parameters: [ANY, TYPE],
    body: { kind: 'map', prepare: (call) => casting(call) },
  },
  {
    name: 'isIn',
    category,
    description: 'Whether x is one of the values. As in SQL, a null among them turns false into missing.',
    example: "isIn(Sector, ['Banks', 'Tech'])",
    parameters: [ANY, { name: 'values', kind: 'list' }],
    result: 'boolean',
    body: {
      kind: 'map',
      prepare({ types, constants }) {
        const listed = cellsBeside(types[0], constants.values, 'isIn');
        return {
          type: BOOLEAN,
          *run([column]) {
            return yield* areListed(yield* cast(column, listed.type, 'isIn'), listed);
          },
        };
      },
    },
  },
];
