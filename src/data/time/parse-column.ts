import { QuantframeError } from '../../errors/error.js';
import { Column } from '../column.js';
import { DATE, type DataType, TIMESTAMP } from '../data-type.js';
import { flatten } from '../flatten.js';
import { fromNumbers } from '../numbers.js';
import { take } from '../take.js';
import { parseInstant } from './parse-time.js';
import { floorDivide, stepOf } from './time.js';

const NANOSECONDS: DataType = { kind: 'timestamp', unit: 'ns' };

/** A column of dates or times that came as text, as times. */
export function parseTimes(name: string, column: Column): Column {
  const { values, validity, dictionary = [] } = flatten(column);
  const times = dictionary.map((text) => parseInstant(text));
  const codes = values as Int32Array;
  const bad = codes.findIndex((code, row) => !times[code] && column.get(row) !== null);
  if (bad >= 0) {
    const problem = `Column ${name} has ${JSON.stringify(column.get(bad))} at index ${bad}, which is not a time.`;
    throw new QuantframeError('BAD_KEY', `${problem} Give Dates, numbers, or text such as 2024-03-11.`);
  }
  const fits = (type: DataType): boolean => times.every((time) => !time || time.nanoseconds % stepOf(type) === 0n);
  const type = times.every((time) => time?.dateOnly !== false) ? DATE : fits(TIMESTAMP) ? TIMESTAMP : NANOSECONDS;
  const stored = BigInt64Array.from(times, (time, code) => {
    const steps = floorDivide(time?.nanoseconds ?? 0n, stepOf(type));
    if (BigInt.asIntN(64, steps) === steps) return steps;
    const problem = `Times finer than a millisecond reach only from 1678 to 2261, but ${name} has ${dictionary[code]}.`;
    throw new QuantframeError('BAD_KEY', problem);
  });
  const distinct = type === DATE ? fromNumbers(DATE, Float64Array.from(stored, Number)) : { values: stored };
  return new Column(type, [{ values: take(distinct, codes).values, validity }]);
}
