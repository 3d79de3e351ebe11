// node test/api/frame/peers/spark-talk.mjs FILE: holds the talk's transforms against Spark's answers in a conformance suite.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as quantframe from '../../../../dist/index.js';
import { talkTransforms } from '../talk.js';

const { DataFrame, col } = quantframe;
const { RSI, Decile } = talkTransforms(quantframe);
const { input, cases } = JSON.parse(gunzipSync(readFileSync(process.argv[2])));
// Spark's answers are for the days that have a price.
const prices = DataFrame.from(input).filter(col('Close').isNotNull()).cast({ date: 'date' }).rename({ Close: 'value' });

for (const { formula, at, expected } of cases) {
  const strength = prices.filter(col('date').le(at)).transform(RSI, 14);
  const rows = (await (formula.startsWith('DECILE') ? Decile(strength) : strength).collect()).toRows();
  assert.equal(rows.length, Object.keys(expected).length);
  for (const { id, value } of rows)
    assert(Math.abs(value - expected[id]) < 1e-9, `${id} has ${value}, not ${expected[id]}`);
  console.log(`${formula}: the transforms agree with Spark on ${rows.length} ids`);
}
