import type { Bars } from '../../data/data-type.js';
import { type Duration, parseDuration } from '../../data/time/duration.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Formula } from '../../expr/expr.js';
import type { FrameOptions } from '../frame-options.js';
import type { Generation } from '../generation.js';
import type { Restored } from '../source.js';

const AS_FOR_BIND = [
  'id',
  'time',
  'keep',
  'derived',
  'asOf',
  'transform',
  'stream',
  'transformChange',
  'onError',
] as const;
const FOR_TICKS = ['id', 'time', 'transform', 'stream', 'transformChange'] as const;

/** How to make bars. `id` and `time` name the ticks' keys, and a frame that follows another has that one's. */
export interface ResampleOptions extends Bars, Partial<Pick<FrameOptions, (typeof AS_FOR_BIND)[number]>> {
  /** The bars' columns: aggregates, such as `first('price')` or the text `'sum(size)'`, and formulas over them. */
  readonly columns: Readonly<Record<string, Formula>>;
  /** What `restoreGeneration` gave for an earlier frame of the same source and options, whose bars it goes on from. */
  readonly restore?: Restored;
}

function refuse(problem: string): never {
  throw new QuantframeError('BAD_OPTION', problem);
}

/** Refuses options that are misspelt or missing. */
export function checkResampleOptions(source: unknown, options: ResampleOptions): void {
  checkOptions('resample', options, [...AS_FOR_BIND, 'every', 'zone', 'offset', 'columns', 'restore']);
  const { every, columns } = options;
  if (every === undefined) refuse("resample needs the length of a bar: { every: '1m' }.");
  if (typeof source !== 'string' && options.time === undefined)
    refuse("resample needs the ticks' keys: { id: 'ticker', time: 'at' }.");
  if (typeof columns !== 'object' || Array.isArray(columns) || Object.keys(columns ?? {}).length === 0) {
    refuse("resample needs the bars' columns: { columns: { Close: last('price') } }.");
  }
}

const DAY = 86_400e9;
const lengthOf = ({ nanoseconds, months }: Duration): number => nanoseconds + months * 31 * DAY;

/** Whether bars of one length are made of whole bars of another. */
function isMultiple(long: Duration, short: Duration): boolean {
  if (short.months > 0) return long.months > 0 && long.months % short.months === 0;
  return (long.months > 0 ? DAY : long.nanoseconds) % short.nanoseconds === 0;
}

/** Refuses a frame that cannot be followed, or whose rows would give wrong bars. */
export function checkFollowable({ shape, rows, remote }: Generation, options: ResampleOptions): void {
  const { name, options: bound } = shape;
  const misplaced = FOR_TICKS.find((key) => options[key] !== undefined && options[key] !== bound[key]);
  if (misplaced) refuse(`${misplaced} is for bars that are made from ticks, and these follow ${name}.`);
  if (remote) refuse(`Only part of ${name} is in memory, so bars cannot follow it.`);
  const { bars } = rows.layout.time.type;
  const every = parseDuration(options.every);
  if (bars && !isMultiple(every, parseDuration(bars.every))) {
    refuse(`Bars of ${options.every} cannot be made from those of ${name}, which are ${bars.every} long.`);
  }
  const { keep } = bound;
  if (keep === undefined) return;
  const span =
    typeof keep === 'string' ? lengthOf(parseDuration(keep)) : bars && keep * lengthOf(parseDuration(bars.every));
  if ((span ?? 0) < 2 * lengthOf(every)) {
    refuse(`${name} may drop rows of a bar that is still open. Give it a keep of at least twice ${options.every}.`);
  }
}
