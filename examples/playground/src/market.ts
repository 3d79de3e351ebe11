/** How much to generate. A year has 252 days. */
export interface MarketSize {
  readonly series: number;
  readonly days: number;
}

const SECTORS = ['Banks', 'Energy', 'Health', 'Media', 'Metals', 'Retail', 'Tech', 'Utilities'];
const TICKS_A_DAY = 8;
const DAY_MS = 86_400_000;

/** Seeded numbers with mean 0 and variance 1: the sum of the two halves of a xorshift word. */
export function noise(seed: number): () => number {
  let bits = seed;
  return () => {
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    return (((bits & 0xffff) + (bits >>> 16)) / 0xffff - 1) * Math.sqrt(6);
  };
}

/** The next weekday after a date, or with `step` -1 the one before. */
function weekdayFrom(date: Date, step: 1 | -1): Date {
  const next = new Date(date.getTime() + step * DAY_MS);
  return next.getUTCDay() % 6 === 0 ? weekdayFrom(next, step) : next;
}

/** Made-up daily bars up to today, by id and then date. Each price follows the market, its sector and a trend of its own. */
export function generateMarket({ series, days }: MarketSize) {
  const next = noise(20_160_607);
  const dates = [weekdayFrom(new Date(Math.ceil(Date.now() / DAY_MS) * DAY_MS), -1)];
  while (dates.length < days) dates.unshift(weekdayFrom(dates[0], -1));
  const market = dates.map(() => 0.0003 + 0.006 * next());
  const sectors = SECTORS.map(() => market.map((move) => move + 0.005 * next()));

  const [Price, High, Low, Volume] = [0, 0, 0, 0].map(() => new Float64Array(series * days));
  const [id, Sector, date] = [Array<string>(Price.length), Array<string>(Price.length), Array<Date>(Price.length)];
  for (let s = 0, row = 0; s < series; s++) {
    const [sector, place] = [Math.floor((s * SECTORS.length) / series), String(s + 1).padStart(4, '0')];
    id.fill(`${SECTORS[sector].slice(0, 3).toUpperCase()}${place}`, row, row + days);
    Sector.fill(SECTORS[sector], row, row + days);
    const [volatility, shares] = [0.012 * Math.exp(0.3 * next()), 4e5 * Math.exp(next())];
    for (let day = 0, trend = 0, price = 50 * Math.exp(0.5 * next()); day < days; day++, row++) {
      trend = 0.98 * trend + 0.0002 * next();
      const move = sectors[sector][day] + trend + volatility * next();
      date[row] = dates[day];
      Price[row] = price *= 1 + move;
      High[row] = price * (1 + Math.max(-move, 0) + 0.4 * volatility * Math.abs(next()));
      Low[row] = price * (1 - Math.max(move, 0) - 0.4 * volatility * Math.abs(next()));
      Volume[row] = Math.round(shares * (1 + 40 * Math.abs(move) + 0.2 * next()));
    }
  }
  return { id, date, Sector, Price, High, Low, Volume };
}

/** The columns of a generated market. */
export type Market = ReturnType<typeof generateMarket>;

/** Each id's last bar, as a row. */
export function lastBars({ id, date, Sector, Price, High, Low, Volume }: Market, { series, days }: MarketSize) {
  return Array.from({ length: series }, (_, s) => (s + 1) * days - 1).map((row) => ({
    id: id[row],
    date: date[row],
    Sector: Sector[row],
    Price: Price[row],
    High: High[row],
    Low: Low[row],
    Volume: Volume[row],
  }));
}

/** Gives a function that moves the bars on by a tick: a revision of each or, now and then, the start of a new day. */
export function ticker(bars: ReturnType<typeof lastBars>) {
  const next = noise(7);
  const usualVolumes = bars.map((bar) => bar.Volume);
  let ticks = 0;
  return () => {
    const opens = ++ticks % TICKS_A_DAY === 0 && weekdayFrom(bars[0].date, 1);
    const market = 0.0015 * next();
    for (const [s, bar] of bars.entries()) {
      if (opens) Object.assign(bar, { date: opens, High: bar.Price, Low: bar.Price, Volume: 0 });
      bar.Price *= 1 + market + 0.004 * next();
      bar.High = Math.max(bar.High, bar.Price);
      bar.Low = Math.min(bar.Low, bar.Price);
      bar.Volume += Math.round((usualVolumes[s] * (1 + 0.4 * next())) / TICKS_A_DAY);
    }
    return bars;
  };
}
