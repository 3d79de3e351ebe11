// Generated rows and writes. `write-stored-data.mjs` gives them to an old release, and a test expects them back.

export const COLUMNS = {
  id: 'string',
  day: 'date',
  Price: 'float',
  Lots: 'integer',
  Trade: 'bigint',
  Open: 'boolean',
  Note: 'string',
  Due: 'date',
  Seen: 'timestamp',
};
export const DATASET = { columns: COLUMNS, id: 'id', time: 'day' };
/** The source of a second dataset. */
export const RATES_CSV = 'id,day,Rate\nEUR,2024-01-01,1.5\nEUR,2024-01-02,2.5\n';

const dayOf = (day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);

/** A row in which each column is missing now and then. */
function rowOf(id, day, seed) {
  const cells = {
    Price: (seed * 37.1) % 101,
    Lots: ((seed * 7919) % 2001) - 1000,
    Trade: String(1234567890123456789n + BigInt(seed)),
    Open: seed % 2 === 0,
    Note: ['', 'naïve', '__proto__', `line\n${seed}`][seed % 4],
    Due: dayOf(seed),
    Seen: new Date(1.7e12 + seed * 1001).toISOString(),
  };
  const holed = Object.entries(cells).map(([name, value], i) => [name, (seed + i) % 9 === 0 ? null : value]);
  return { id, day: dayOf(day), ...Object.fromEntries(holed) };
}

const rowsOf = (id, from, count, seed) => Array.from({ length: count }, (_, i) => rowOf(id, from + i, seed + i));

/** The first three are in the checkpoint, and the rest in the journal alone. */
export const CHANGES = [
  { upsert: ['A', 'B', '007'].flatMap((id, i) => rowsOf(id, i, 8, 10 * i)) },
  { upsert: [...rowsOf('A', 6, 4, 40), { id: 'B', day: dayOf(2), Price: -0.5 }] },
  { delete: [{ id: 'A', day: dayOf(3) }] },
  { upsert: [...rowsOf('B', 7, 4, 50), ...rowsOf('Ünï', 0, 3, 60)] },
  { delete: [{ id: '007', day: dayOf(2) }], upsert: [{ id: 'A', day: dayOf(0), Note: null }] },
];

/** Functions, each with its value at 10. Later releases have built in most of the names. Five are in the checkpoint. */
export const FUNCTIONS = [
  ['TWICE(x) = 2 * x', 20],
  ['COUNT(x, n = 3) = x + n', 13],
  ['isfinite(x) = x - 1', 9],
  ['VWAP(x) = TWICE(COUNT(x))', 26],
  ['CS_COUNT(x) = x + 5', 15],
  ['UPPER(x) = x * x', 100],
  ['MONTH(x) = UPPER(x) + 1', 101],
  ['HMA(x) = -x', -10],
];

/** The rows that the changes leave, by id and then day. */
export function rowsAfter(changes) {
  const rows = new Map();
  const keyOf = ({ id, day }) => `${id} ${day}`;
  for (const change of changes) {
    for (const key of change.delete ?? []) rows.delete(keyOf(key));
    for (const row of change.upsert ?? []) rows.set(keyOf(row), { ...rows.get(keyOf(row)), ...row });
  }
  return [...rows.keys()].sort().map((key) => rows.get(key));
}
