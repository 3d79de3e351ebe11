// What the comparison with Spark cannot show: sizes that cross batches, properties, and refusals.
import { describe, expect, it } from 'vitest';
import * as q from '../../../../src/index.js';
import { columnsOf, expectRefusal, randomNumbers, recordingSource, timestamps, trades, valuesOf } from '../frames.js';

const { col, DataFrame, Window } = q;
const random = randomNumbers(9);
const wholes = (length, below) => Array.from({ length }, () => Math.floor(random() * below));

describe('sample', () => {
  const ids = DataFrame.range(200_000);

  it('keeps the same rows however they are batched, filtered or read', async () => {
    const { id } = await columnsOf(ids.sample(0.1, 7));
    expect(Math.abs(id.length - 20_000)).toBeLessThan(500);
    expect((await columnsOf(ids.repartition(7).sample(0.1, 7))).id).toEqual(id);
    expect((await columnsOf(ids.sample(0.1, 7).filter('id > 150000'))).id).toEqual(id.filter((n) => n > 150_000));
    expect(await ids.sample(0.1, 7).tail(1)).toEqual([{ id: id.at(-1) }]);
    expect(await ids.sample(0.1, 7).count()).toBe(id.length);
    expect(Math.abs((await ids.sample(0.1, 7).intersect(ids.sample(0.1, 8)).count()) - 2000)).toBeLessThan(200);
  });

  it('takes fractions from 0 to 1, and stops reading early', async () => {
    expect([await ids.sample(0).count(), await ids.sample(1).count()]).toEqual([0, 200_000]);
    for (const args of [[5], ['0.5'], [0.5, 1.5], [true, 0.5]])
      expectRefusal(() => ids.sample(...args), 'BAD_ARGUMENT', /fraction/);
    const { frame, reads } = recordingSource(50, 100);
    await frame.sample(0.5, 1).head(3);
    expect(reads).toEqual([0]);
  });
});

describe('fillna and dropna', () => {
  it('keep the type of each column', async () => {
    const frame = DataFrame.from({
      big: [2n ** 60n + 1n, null],
      flag: [true, null],
      at: timestamps('ns', [1n, null], 'Asia/Tokyo'),
      day: ['2024-01-02', null],
    }).cast({ day: 'date' });
    const filled = frame.fillna(3).fillna(false).fillna({ at: '1970-01-01 09:00:01', day: '2000-01-01' });
    expect(filled.schema).toEqual(frame.schema);
    expect(await columnsOf(filled.cast({ at: 'bigint', day: 'string' }))).toEqual({
      big: [2n ** 60n + 1n, 3n],
      flag: [true, false],
      at: [1n, 10n ** 9n],
      day: ['2024-01-02', '2000-01-01'],
    });
  });

  it('take a thousand columns', async () => {
    const wide = DataFrame.from(
      Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`c${i}`, [1, i === 700 ? null : 2]])),
    );
    expect([await wide.dropna().count(), await wide.fillna(0).dropna().count()]).toEqual([1, 2]);
  });

  it('refuse what they cannot mean', () => {
    expectRefusal(() => trades.fillna(null), 'BAD_ARGUMENT', /takes a value/);
    expectRefusal(() => trades.fillna({ price: 'none' }), 'TYPE_MISMATCH', /fillna of price/);
    expectRefusal(() => trades.fillna(0, ['prize']), 'UNKNOWN_COLUMN', /price/);
    expectRefusal(() => trades.dropna({ how: 'some' }), 'BAD_OPTION', /'any' or 'all'/);
    expectRefusal(() => trades.except(trades.drop('id')), 'UNKNOWN_COLUMN', /except needs the same columns/);
  });
});

describe('a join with a condition', () => {
  const left = DataFrame.from({ key: wholes(700, 3), x: wholes(700, 1000) });
  const right = DataFrame.from({ key: wholes(400, 3), x: wholes(400, 1000) });

  it('is a filtered join, over many slices of pairs', async () => {
    const where = 'ABS(x - x_right) < 2';
    const inner = await columnsOf(left.join(right, 'key').filter(where));
    expect(await columnsOf(left.repartition(3).join(right, 'key', 'inner', { where }))).toEqual(inner);
    const [semi, anti, outer] = await Promise.all(
      ['semi', 'anti', 'left'].map((how) => left.join(right, 'key', how, { where }).count()),
    );
    expect([semi + anti, outer]).toEqual([700, inner.x.length + anti]);
  });

  it('keeps the rows without a match in their places, across slices', async () => {
    const many = DataFrame.range(100_000).withColumn('key', 'id % 4');
    const few = DataFrame.from({ key: [0, 0, 1, 2], least: [40_000, 90_000, 70_000, 1e6] });
    const matches = (id) => [[40_000, 90_000], [70_000], [], []][id % 4].filter((least) => least <= id && id < 99_000);
    const ids = Array.from({ length: 100_000 }, (_, id) => id);
    const joined = (how) => columnsOf(many.join(few, 'key', how, { where: 'least <= id && id < 99000' }));
    const outer = await joined('left');
    expect(outer.least).toEqual(ids.flatMap((id) => (matches(id).length > 0 ? matches(id) : null)));
    expect(outer.id).toEqual(ids.flatMap((id) => (matches(id).length > 1 ? [id, id] : id)));
    expect((await joined('semi')).id).toEqual(ids.filter((id) => matches(id).length > 0));
    expect((await joined('anti')).id).toEqual(ids.filter((id) => matches(id).length === 0));
  });

  it('never holds the pairs that fail it', async () => {
    const ids = DataFrame.range(2000);
    expect(await ids.join(ids, [], 'inner', { where: 'id + 1 == id_right' }).count({ maxBytes: 2e6 })).toBe(1999);
    await expect(ids.join(ids, [], 'inner', { where: 'id != id_right' }).count({ maxBytes: 2e6 })).rejects.toThrow(
      /maxBytes/,
    );
  });

  it('refuses a window, and what is no condition', () => {
    expectRefusal(
      () => left.join(right, 'key', 'left', { where: q.sum('x').over(Window).gt(1) }),
      'BAD_WINDOW',
      /one pair/,
    );
    expectRefusal(() => left.join(right, 'key', 'left', { where: 'x' }), 'TYPE_MISMATCH', /condition/);
  });
});

it.each(['backward', 'forward', 'nearest'])(
  'an as-of join %s can exclude equal times, however many tie',
  async (direction) => {
    const [own, other] = [wholes(200, 30), wholes(300, 25)];
    const frames = [DataFrame.from({ t: own }), DataFrame.from({ t: other, row: [...other.keys()] })];
    const joined = frames[0].joinAsOf(frames[1], { on: 't', direction, allowExactMatches: false });
    const expected = own.map((t) => {
      const allowed = other.filter((u) => (u < t && direction !== 'forward') || (u > t && direction !== 'backward'));
      const [best] = allowed.sort((a, b) => Math.abs(a - t) - Math.abs(b - t) || a - b);
      return best === undefined ? null : other.lastIndexOf(best);
    });
    expect((await columnsOf(joined)).row).toEqual(expected);
  },
);

describe('moving percentiles', () => {
  const rows = 6000;
  // One long partition and then many short ones, with peers, missing values and infinities.
  const id = Array.from({ length: rows }, (_, row) => (row < 4000 ? 0 : row >> 2));
  const t = wholes(rows, 1500);
  const x = wholes(rows, 500).map((n) => (n < 20 ? null : n < 23 ? Infinity : n));
  const byTime = Window.partitionBy('id').orderBy('t');

  it.each([
    [-Infinity, 0],
    [0, Infinity],
    [-2, 1],
    [-700, -300],
  ])('are those of the rows from %d to %d', async (start, end) => {
    const found = await valuesOf({ id, t, x }, q.percentile('x', 0.25).over(byTime.rangeBetween(start, end)));
    for (let row = 0; row < rows; row += 23) {
      const isIn = (value, i) => value !== null && id[i] === id[row] && t[i] - t[row] >= start && t[i] - t[row] <= end;
      const sorted = Float64Array.from(x.filter(isIn)).sort();
      const at = (sorted.length - 1) / 4;
      const [low, high] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
      expect(found[row]).toBe(sorted.length === 0 ? null : low === high ? low : low + (high - low) * (at % 1));
    }
  });
});

it('counts distinct combinations apart when they share their first columns', async () => {
  const frame = DataFrame.from({ a: [1, 1, 1], b: [1, 1, 1], c: [1, 2, 3], d: [1, 1, 2] });
  expect(await frame.agg({ c: q.countDistinct('a', 'b', 'c'), d: q.countDistinct('a', 'b', 'd') }).head()).toEqual([
    { c: 3, d: 2 },
  ]);
});

describe('computed text', () => {
  const frame = DataFrame.range(40_000).cast({ id: 'string' }).cache();
  const long = q.udf((text) => text.padEnd(1000), 'string');

  it.each([long('id'), q.lpad('id', 1000)])('goes in batches that fit maxBytes: %s', async (text) => {
    const options = { maxBytes: 2e7 };
    const size = q.length(text);
    expect(await frame.filter(size.eq(1000)).count(options)).toBe(40_000);
    expect(await frame.agg({ all: q.sum(size) }).head(1, options)).toEqual([{ all: 4e7 }]);
    for await (const batch of frame.select(text).batches(options)) expect(batch.numRows).toBeLessThan(10_000);
    await expect(frame.select(q.max(size).over(Window)).collect(options)).rejects.toThrow(/Computing text .* maxBytes/);
  });
});

describe('times', () => {
  it('keep every digit through a pattern and a move by days', async () => {
    const pattern = 'yyyy-MM-dd HH:mm:ss.SSSSSSSSS';
    const data = { text: ['1969-03-08 12:00:00.123456789', '2024-03-09 12:00:00.000000001'], days: [null, 1] };
    const time = q.toTimestamp('text', pattern, { zone: 'America/New_York' });
    expect(await valuesOf(data, q.dateFormat(time, pattern))).toEqual(data.text);
    expect(await valuesOf(data, q.dateFormat(q.dateAdd(time, col('days')), 'dd HH SSSSSSSSS XXX'))).toEqual([
      null,
      '10 12 000000001 -04:00',
    ]);
  });

  it('move by a column in an engine too', async () => {
    const engine = new q.Engine();
    await engine.frames.bind('f', DataFrame.from({ id: [1, 2], date: [new Date(0), new Date(0)], n: [1, 31] }), {
      id: 'id',
      time: 'date',
    });
    expect((await engine.latest("dateFormat(dateAdd(date, n), 'd MMM')")).column('value').toValues()).toEqual([
      '2 Jan',
      '1 Feb',
    ]);
    await expect(engine.latest('dateAdd(date, n / 2)')).rejects.toThrow(/whole days/);
  });

  it.each(['%d/%m', 'YYYY', 'ddd', "HH'", 'y'.repeat(201)])('refuse the pattern %s', (pattern) => {
    expectRefusal(() => trades.select(q.toDate('id', pattern)), 'BAD_ARGUMENT', /pattern of times/);
  });
});
