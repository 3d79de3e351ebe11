// Columns of times to and from text, by a pattern.

import type { Column } from '../column.js';
import { refuseCast } from '../common-type.js';
import { type DataType, STRING } from '../data-type.js';
import { storedAs } from '../time/parse-time.js';
import { timeParser, timePrinter } from '../time/pattern.js';
import { NS_PER_MS, stepOf, toMilliseconds } from '../time/time.js';
import type { Zone } from '../time/zone.js';
import type { Work } from '../work.js';
import { mapDistinct } from './map-distinct.js';

/** Gives a function that reads text as times. Text that does not fit is an error that names `subject`, or else missing. */
export function patternReader(pattern: string, type: DataType, subject?: string): (texts: Column) => Work<Column> {
  const parse = timeParser(pattern);
  const read = (text: string): number | bigint | null => {
    const time = parse(text);
    const stored = time && storedAs(type, time);
    if (stored !== undefined && BigInt.asIntN(64, stored) === stored)
      return type.kind === 'date' ? Number(stored) : stored;
    return subject === undefined ? null : refuseCast(`${subject}, read as ${pattern},`, text, type);
  };
  return (texts) => mapDistinct([texts], type, read);
}

/** Gives a function that writes times as a zone's clock shows them. */
export function patternWriter(pattern: string, zone: Zone): (times: Column) => Work<Column> {
  const print = timePrinter(pattern);
  return (times) => {
    const step = stepOf(times.type);
    return mapDistinct([times], STRING, (stored: number | bigint) => {
      const instant = toMilliseconds(times.type, stored);
      const nanos = step < NS_PER_MS ? Number(BigInt(stored) * step - BigInt(instant) * NS_PER_MS) : 0;
      const wall = zone.toLocal(instant);
      return print({ wall, nanos, offset: wall - instant });
    });
  };
}
