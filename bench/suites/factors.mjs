import { cheapest, FACTORS, nodesBeneath } from '../factor-set.mjs';
import { assertClose, compare, quick, reportTarget, selected, targetsOnly } from '../harness.mjs';
import { bound, market } from '../market.mjs';
import { python } from '../python.mjs';

/** In full, the results take 500 MB. KunQuant wants a multiple of eight series. */
const [SERIES, DAYS] = quick ? [16, 400] : [1000, 1260];
const CHECKED = 16;
const SECONDS = 2;
/** The peers start an EMA from its first value, and have converged by this row. */
const SETTLED = 350;

const agrees = (formulas) => (table, theirs) => {
  const size = CHECKED * DAYS;
  const settled = (values) => values.filter((_, row) => row % DAYS >= SETTLED);
  for (const [index, formula] of formulas.entries()) {
    const ours = settled(table.column(`${index}`).slice(0, size).toArray());
    if (ours.some(Number.isNaN)) throw new Error(`${formula} has missing values.`);
    const expected = settled(theirs.subarray(index * size, (index + 1) * size));
    assertClose(ours, expected, { tolerance: 1e-6, floor: 1e-3, label: `The peer's ${formula}` });
  }
};

async function compareSet(name, formulas, { targets = {}, floor = false }) {
  if (!selected(name)) return;
  const { id, date, day: _day, ...columns } = market(SERIES, DAYS);
  const settings = { ...nodesBeneath(formulas), series: SERIES, days: DAYS, checked: CHECKED, seconds: SECONDS };
  const { Polars } = targetsOnly ? {} : python('factors_polars.py', columns, settings);
  // KunQuant's compiler takes too long for quick mode. Its time is never counted.
  const { KunQuant } = quick ? {} : python('factors_kunquant.py', columns, settings);

  const [engine] = await bound({ id, date, ...columns });
  const ours = () => engine.history({ ...formulas });
  const check = agrees(formulas);
  const peers = {
    Polars: { ...Polars, check, target: targets.Polars },
    KunQuant: { ...KunQuant, check },
  };
  const { ratios } = await compare(name, { rows: SERIES * DAYS, ours, peers, seconds: SECONDS });
  if (ratios.KunQuant) reportTarget(`${name}, beside KunQuant`, ratios.KunQuant, { least: 2 });
  if (floor) {
    // KunQuant generates one loop for many steps. Without generated code, each step is a pass, however little it computes.
    const least = { ...formulas.map(cheapest) };
    await compare(`${name}, at the least: with every window a lag`, {
      rows: SERIES * DAYS,
      ours: () => engine.history(least),
      peers: { KunQuant: { ...KunQuant, check: () => {} } },
      seconds: SECONDS,
    });
  }
  await engine.close();
}

await compareSet(`${FACTORS.length} factors`, FACTORS, { targets: { Polars: 5 } });
// Over half of KunQuant's time goes to ranking, which hides how fast the rest of its code is.
const unranked = FACTORS.filter((formula) => !formula.includes('PERCENTILE'));
await compareSet(`the ${unranked.length} factors without PERCENTILE`, unranked, { floor: true });
