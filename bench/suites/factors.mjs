// Fifty factors in one `history` call, in double precision, beside Polars and KunQuant on as many cores.
import { DataFrame, Engine } from '../../dist/index.js';
import { FACTORS, stepsOf } from '../factor-set.mjs';
import { assertClose, compare, quick, report, selected } from '../harness.mjs';
import { market } from '../market.mjs';
import { python } from '../python.mjs';

const NAME = '50 factors';
/** In full, the results take 500 MB. KunQuant wants a multiple of eight series. */
const [SERIES, DAYS] = quick ? [16, 400] : [1000, 1260];
const CHECKED = 16;
/** The peers start an EMA from its first value, and have converged by this row. */
const SETTLED = 350;

function check(table, theirs) {
  const size = CHECKED * DAYS;
  const settled = (values) => values.filter((_, row) => row % DAYS >= SETTLED);
  for (const [index, formula] of FACTORS.entries()) {
    const ours = settled(table.column(`${index}`).slice(0, size).toArray());
    if (ours.some(Number.isNaN)) throw new Error(`${formula} has missing values.`);
    const expected = settled(theirs.subarray(index * size, (index + 1) * size));
    assertClose(ours, expected, { tolerance: 1e-6, floor: 1e-3, label: `The peer's ${formula}` });
  }
}

if (selected(NAME)) {
  const { id, date, day: _day, ...columns } = market(SERIES, DAYS);
  const settings = { ...stepsOf(FACTORS), series: SERIES, days: DAYS, checked: CHECKED };
  const { Polars } = python('factors_polars.py', columns, settings);
  // KunQuant's compiler takes too long for quick mode. Its time is never counted.
  const { KunQuant } = quick ? {} : python('factors_kunquant.py', columns, settings);

  const engine = new Engine();
  await engine.frames.bind('prices', DataFrame.from({ id, date, ...columns }), { id: 'id', time: 'date' });
  const ours = () => engine.history({ ...FACTORS });
  const start = performance.now();
  await ours();
  const ms = performance.now() - start;
  report(`${NAME}, first call`, `${Math.round(ms)} ms`, { ms });

  const peers = { Polars: { ...Polars, check, target: 5 }, KunQuant: { ...KunQuant, check, target: 1 } };
  await compare(NAME, { rows: SERIES * DAYS, ours, peers, seconds: 3 });
}
