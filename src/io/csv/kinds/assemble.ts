// Joins the parts that were read from a file's pieces into columns. It takes them over, and may change them.
import { allValid, type Chunk, isValid, setMissing } from '../../../data/chunk.js';
import { Column } from '../../../data/column.js';
import { BIGINT, BOOLEAN, DATE, type DataType, FLOAT, STRING, TIMESTAMP } from '../../../data/data-type.js';
import { DictionaryBuilder } from '../../../data/dictionary.js';
import { fromNumbers, toNumbers } from '../../../data/numbers.js';
import { MS_PER_DAY } from '../../../data/time/time.js';
import { zoneOfOffsets } from '../../../data/time/zone.js';
import { QuantframeError } from '../../../errors/error.js';
import { runKernel } from '../../../wasm/tables.js';
import type { Format } from './format.js';
import type { TextPart } from './text.js';
import type { TimesPart } from './times.js';

/** The furthest from 1970, in milliseconds, that 64 bits of nanoseconds reach in every zone. */
const LAST_NANOS_MS = 2 ** 63 / 1e6 - MS_PER_DAY;

function textChunk({ codes, strings }: TextPart, builder: DictionaryBuilder): Chunk {
  const recoding = new Int32Array(strings.length);
  for (let i = 0; i < strings.length; i++)
    recoding[i] = strings[i] === null ? -1 : builder.codeOf(strings[i] as string);
  runKernel('lookUpValues', { reads: [recoding], updates: [codes] }, codes.length, 0);
  const validity = recoding.includes(-1) ? allValid(codes.length) : undefined;
  for (let row = validity ? codes.indexOf(-1) : -1; validity && row >= 0; row = codes.indexOf(-1, row)) {
    setMissing(validity, row);
    codes[row] = 0;
  }
  return { values: codes, validity, dictionary: builder.strings };
}

/** Text, with one dictionary in order of first appearance. */
function textColumn(parts: readonly TextPart[]): Column {
  const builder = new DictionaryBuilder();
  return new Column(
    STRING,
    parts.map((part) => textChunk(part, builder)),
  );
}

function isDaily({ chunk }: TimesPart): boolean {
  return chunk.values instanceof Int32Array;
}

function instantsOf(part: TimesPart): Chunk {
  if (!isDaily(part)) return part.chunk;
  const instants = toNumbers(part.chunk).map(
    (day, row) => day * MS_PER_DAY - (part.dayOffsets?.[row] ?? part.offsets[0]),
  );
  return fromNumbers(TIMESTAMP, instants);
}

/** Dates if every time is a midnight on its own clock, and otherwise timestamps as fine as the text. */
function timeColumn(parts: readonly TimesPart[]): Column {
  // Daily rows are stamped at midnight where they traded. As instants, those of one day would not compare.
  if (parts.every(isDaily))
    return new Column(
      DATE,
      parts.map(({ chunk }) => chunk),
    );
  const unit = !parts.some(({ nanos }) => nanos)
    ? 'ms'
    : parts.some(({ nanos }) => nanos?.some((count) => count % 1000))
      ? 'ns'
      : 'us';
  const type: DataType = { kind: 'timestamp', unit, ...zoneOfOffsets(parts.flatMap(({ offsets }) => offsets)) };
  const chunks = parts.map(instantsOf);
  if (unit === 'ms') return new Column(type, chunks);
  const far =
    unit === 'ns' && chunks.flatMap((chunk) => toNumbers(chunk).find((ms) => Math.abs(ms) > LAST_NANOS_MS) ?? [])[0];
  if (far) {
    const problem = `Times with nanoseconds reach only from 1678 to 2261, but a column of them has ${new Date(far).toISOString()}.`;
    return Column.unreadable(type, new Column(type, chunks).length, new QuantframeError('BAD_CELL', problem));
  }
  const step = unit === 'ns' ? 1 : 1000;
  const perMillisecond = BigInt(1e6 / step);
  for (const [i, { values, validity }] of chunks.entries()) {
    const { nanos } = parts[i];
    const steps = values as BigInt64Array;
    for (let row = 0; row < steps.length; row++) {
      if (isValid(validity, row)) steps[row] = steps[row] * perMillisecond + BigInt((nanos?.[row] ?? 0) / step);
    }
  }
  return new Column(type, chunks);
}

const ASSEMBLERS: Readonly<Record<Format['kind'], (parts: never[]) => Column>> = {
  number: (parts: Float64Array[]) =>
    new Column(
      FLOAT,
      parts.map((values) => ({ values })),
    ),
  time: timeColumn,
  text: textColumn,
  boolean: (parts: Chunk[]) => new Column(BOOLEAN, parts),
  bigint: (parts: Chunk[]) => new Column(BIGINT, parts),
};

/** The column of some parts of one kind. */
export function assemble(kind: Format['kind'], parts: readonly unknown[]): Column {
  return ASSEMBLERS[kind](parts as never[]);
}
