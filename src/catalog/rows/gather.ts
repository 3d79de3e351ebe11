import { allocate, allValid, type Chunk, isValid, setMissing } from '../../column/chunk.js';
import { Column } from '../../column/column.js';
import type { DataType } from '../../column/data-type.js';
import { type Part, type Segment, type StoredTime, startsOf, total } from '../../exec/panel/panel.js';
import { chunkOfTimes, timeList, timesOf } from '../../exec/panel/times.js';
import { compareKeys } from './ids.js';
import { chunkIfReadable, type Layout } from './rows.js';

/** The rows of a segment to be: each is a row of one of the sources, or is new if its source is -1. */
export interface Picks {
  readonly sources: readonly Segment[];
  readonly source: ArrayLike<number>;
  readonly row: ArrayLike<number>;
  readonly times: ArrayLike<StoredTime>;
}

function calendarOf(type: DataType, times: ArrayLike<StoredTime>): Pick<Segment, 'calendar' | 'ticks'> {
  const [seen, codes, ticks] = [[] as StoredTime[], new Map<StoredTime, number>(), new Int32Array(times.length)];
  for (let row = 0, code = -1; row < times.length; row++) {
    const time = times[row];
    // A row nearly always has the time of the one before, or the time that followed that one in the last series.
    if (code + 1 < seen.length && seen[code + 1] === time) code++;
    else if (code < 0 || seen[code] !== time) {
      code = codes.get(time) ?? seen.push(time) - 1;
      codes.set(time, code);
    }
    ticks[row] = code;
  }
  if (seen.some((time, i) => i > 0 && time < seen[i - 1])) {
    const rank = new Int32Array(seen.length);
    for (const [position, time] of seen.sort(compareKeys).entries()) rank[codes.get(time) as number] = position;
    for (let row = 0; row < ticks.length; row++) ticks[row] = rank[ticks[row]];
  }
  return { calendar: chunkOfTimes(type, seen), ticks };
}

/** A new chunk with the picked cells of the sources' chunks. The cells of new rows are missing. */
export function gatherCells(
  type: DataType,
  chunks: readonly Chunk[],
  { source, row, times: { length } }: Picks,
): Chunk {
  const [values, arrays] = [allocate(type, length), chunks.map((chunk) => chunk.values)];
  if (values instanceof Float64Array) {
    if (chunks.length === 0) return { values: values.fill(Number.NaN) };
    for (let i = 0; i < length; i++) values[i] = source[i] < 0 ? Number.NaN : (arrays[source[i]][row[i]] as number);
    return { values };
  }
  let validity: Uint8Array | undefined;
  for (let i = 0; i < length; i++) {
    if (source[i] >= 0 && isValid(chunks[source[i]].validity, row[i])) values[i] = arrays[source[i]][row[i]];
    else setMissing((validity ??= allValid(length)), i);
  }
  return { values, validity, dictionary: chunks[0]?.dictionary };
}

/** A new segment with the picked rows. `finish` may write to each chunk before it is sealed. */
export function gather(layout: Layout, picks: Picks, finish = (chunk: Chunk, _name: string) => chunk): Segment {
  const columns = layout.fields.map(({ name, type }): [string, Column] => {
    const chunks = picks.sources.map(({ columns }) => chunkIfReadable(columns.get(name)));
    if (!chunks.includes(undefined)) {
      return [name, new Column(type, [finish(gatherCells(type, chunks as Chunk[], picks), name)])];
    }
    const unreadable = picks.sources[chunks.indexOf(undefined)].columns.get(name) as Column;
    return [name, new Column(type, () => unreadable.chunks, picks.times.length)];
  });
  return { ...calendarOf(layout.time.type, picks.times), columns: new Map(columns) };
}

/** One part with a copy of the rows of several. */
export function mergeParts(layout: Layout, parts: readonly Part[]): Part {
  const counts = new Int32Array(parts[0].counts.length);
  for (const part of parts)
    for (let series = 0; series < counts.length; series++) counts[series] += part.counts[series];
  const [size, cursors] = [total(counts), startsOf(counts)];
  const [source, row, times] = [new Int32Array(size), new Int32Array(size), timeList(layout.time.type, size)];
  for (const [index, { segment, starts, counts: own }] of parts.entries()) {
    const [calendar, { ticks }] = [timesOf(layout.time.type, segment.calendar), segment];
    for (let series = 0; series < own.length; series++) {
      for (let from = starts[series], end = from + own[series], to = cursors[series]; from < end; from++, to++) {
        source[to] = index;
        row[to] = from;
        times[to] = calendar[ticks[from]];
      }
      cursors[series] += own[series];
    }
  }
  const sources = parts.map(({ segment }) => segment);
  return { segment: gather(layout, { sources, source, row, times }), starts: startsOf(counts), counts };
}
