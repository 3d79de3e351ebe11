// Generated bars for the candlestick patterns. Prices are whole ticks, and few enough for ties to be common.
// `next` gives seeded uniform numbers from 0 up to 1.

/**
 * The patterns that chance seldom makes, as the open, high, low and close of each candle. They follow bars whose
 * bodies are about 10 ticks and whose ranges are about 20.
 */
const SKETCHES = {
  'two crows': '0 22 -2 20, 32 34 24 26, 29 30 8 10',
  'upside gap two crows': '0 22 -2 20, 31 33 25 27, 34 36 22 23',
  'three black crows': '0 22 -2 20, 21 23 8 8, 12 14 -3 -3, 1 2 -14 -14',
  'identical three crows': '20 22 8 8, 8 10 -4 -4, -4 -2 -16 -16',
  'three white soldiers': '0 14 -2 14, 10 26 8 26, 22 38 20 38',
  'advance block': '0 26 -2 24, 20 38 18 32, 29 44 27 35',
  'stalled pattern': '0 18 -2 16, 14 30 12 30, 30 36 28 33',
  'three stars in the south': '40 42 0 24, 30 32 8 20, 22 22 17 17',
  'three-line strike': '0 12 -2 10, 7 20 5 18, 15 28 13 26, 29 31 -5 -3',
  'concealing baby swallow': '40 40 26 26, 24 24 10 10, 6 14 -2 0, 16 17 -6 -5',
  'ladder bottom': '40 42 28 30, 33 35 20 22, 25 27 12 14, 13 20 5 7, 16 28 14 25',
  'abandoned baby': '30 32 8 10, 0 4 -4 0, 10 27 8 25',
  'morning star': '30 32 8 10, 4 8 -4 0, 5 22 3 19',
  'tri-star': '10 16 4 10, 0 6 -6 0, 8 14 2 8',
  kicking: '16 16 0 0, 20 36 20 36',
  'separating lines': '12 15 -3 0, 12 30 12 28',
  counterattack: '30 32 12 14, -2 16 -4 14',
  'in neck': '30 32 11 14, 4 16 2 14',
  'side-by-side white lines': '0 14 -2 12, 17 27 15 25, 17 28 15 26',
  'tasuki gap': '0 14 -2 12, 19 29 17 27, 24 26 13 15',
  'gap three methods': '0 14 -2 12, 17 29 15 27, 23 25 5 7',
  breakaway: '50 52 28 30, 23 25 15 17, 17 20 10 13, 12 15 5 7, 8 29 6 27',
  'mat hold': '0 32 -2 30, 38 40 31 33, 32 34 25 27, 27 29 20 22, 25 46 23 44',
  'rising three methods': '0 32 -2 30, 27 29 20 22, 22 24 15 17, 17 19 10 12, 15 38 13 36',
  'unique three river': '30 32 8 10, 24 26 2 16, 8 14 6 12',
  'stick sandwich': '12 14 -2 0, 5 18 3 16, 19 21 -2 0',
  'modified hikkake': '10 40 0 30, 30 36 4 6, 12 32 8 25, 20 28 5 12, 14 33 10 30, 28 36 24 32, 30 40 26 36',
};

/** Makes candles one after another. Each is an array of its open, high, low and close. */
function chart(next) {
  const upTo = (most) => Math.floor(next() * (most + 1));
  const either = (size) => (next() < 0.5 ? -size : size);
  const candles = [];
  const add = (open, high, low, close) =>
    candles.push([open, Math.max(open, high, close), Math.min(open, low, close), close]);
  const level = () => candles.at(-1)?.[3] ?? 10_000;
  const addShape = (gap, body, shadow) => {
    const open = level() + either(gap);
    const close = open + either(body);
    add(open, Math.max(open, close) + shadow(), Math.min(open, close) - shadow(), close);
  };
  return {
    candles,
    /** A candle of any shape, whose parts are often nothing. */
    addAny() {
      const size = () => upTo([0, 2, 8, 20][upTo(3)]);
      addShape(size(), size(), size);
    },
    addUsual: () => addShape(upTo(2), 8 + upTo(4), () => 3 + upTo(4)),
    /** A sketch, either way up, with some prices moved so that it often just fails. */
    addSketch(sketch) {
      const base = level();
      const sign = either(1);
      const moved = (price) => base + sign * (Number(price) + (next() < 0.2 ? either(upTo([2, 6, 12][upTo(2)])) : 0));
      for (const candle of sketch.split(', ')) {
        const [open, high, low, close] = candle.split(' ').map(moved);
        add(open, Math.max(high, low), Math.min(high, low), close);
      }
    },
  };
}

const columnsOf = (candles, ticks) =>
  Object.fromEntries(['open', 'high', 'low', 'close'].map((name, i) => [name, candles.map((c) => c[i] / ticks)]));

/** Bars of every shape, with so many ticks to the unit. */
export function randomCandles(next, { rows, ticks = 100 }) {
  const { candles, addAny } = chart(next);
  while (candles.length < rows) addAny();
  return columnsOf(candles, ticks);
}

/** Bars with so many variations on each rare pattern. */
export function sketchedCandles(next, { variations, ticks = 100 }) {
  const { candles, addUsual, addSketch } = chart(next);
  for (let variation = 0; variation < variations; variation++) {
    for (const sketch of Object.values(SKETCHES)) {
      for (let bar = 0; bar < 10; bar++) addUsual();
      addSketch(sketch);
    }
  }
  return columnsOf(candles, ticks);
}
