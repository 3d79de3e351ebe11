import { isTemporal } from '../../data/data-type.js';
import { NS_PER_DAY } from '../../data/time/time.js';
import { FormulaError } from '../../expr/formula-error.js';
import { printValue } from '../../expr/print.js';
import { hasIds, hasTimes } from '../absent-keys.js';
import type { Generation, Timing } from '../generation.js';
import { paceOf } from '../timing.js';

/** A frame is coarser than another if its period is at least this many times as long. Months differ, and so do markets. */
const COARSER = 2;

const timingAtBind = ({ shape }: Generation): Timing => shape.timing as Timing;

/** Rows that come this seldom, in nanoseconds, are reports: 60 days. */
const REPORT_PERIOD = 60 * Number(NS_PER_DAY);

/** Whether a frame has reports that all came before another's rows, as quarterly figures do before today's quotes. */
function isReportBefore(frame: Generation, other: Generation): boolean {
  const { period, last } = timingAtBind(frame);
  return isTemporal(frame.rows.layout.time.type) && period >= REPORT_PERIOD && last < timingAtBind(other).last;
}

function namesOf(frames: readonly Generation[]): string {
  return frames.map(({ shape }) => shape.name).join(' and ');
}

/** Refuses frames whose times cannot be compared. */
export function checkJoinable(frames: readonly Generation[]): void {
  const [first, ...others] = frames.filter(hasTimes);
  const hasDates = ({ rows }: Generation): boolean => isTemporal(rows.layout.time.type);
  const odd = others.find((frame) => hasDates(frame) !== hasDates(first));
  if (!odd) return;
  const problem = `${namesOf([first, odd])} cannot be joined: one has dates for times, and one has numbers.`;
  throw new FormulaError('TYPE_MISMATCH', problem);
}

/** Those of some frames that have every key which any of them has, so that all of the others can be joined to them. */
export function withAllKeys(frames: readonly Generation[]): Generation[] {
  return frames.filter((frame) => [hasIds, hasTimes].every((has) => has(frame) || !frames.some(has)));
}

/** The error for frames that lack a key which the result must have. */
export function lackOfKeys(frames: readonly Generation[]): FormulaError {
  const remedy = 'Choose a frame that has an id and a time, with the option frame.';
  return new FormulaError(
    'AMBIGUOUS_FRAME',
    `${namesOf(frames)} cannot be joined on the rows of one that lacks a key. ${remedy}`,
  );
}

/**
 * The frame whose rows a computation over several has: the one with the shortest period, or the first of equals. It goes
 * by what was known at `bind`, so later rows cannot change it. A frame that had no period yet is coarser than one that
 * went on past its last row, or if it is bound with `asOf: true`. So are bars that are made from the other.
 */
export function finestOf(all: readonly Generation[]): Generation {
  const frames = all.filter(({ shape }) => !all.some((other) => shape.leaders?.includes(other.shape.name)));
  if (frames.length === 1 || !hasTimes(frames[0])) return frames[0];
  const paced = frames.filter((frame) => !Number.isNaN(timingAtBind(frame).period));
  const unpaced = frames.filter((frame) => !paced.includes(frame) && frame.shape.options.asOf !== true);
  const newest = Math.max(...(paced.length > 0 ? paced : unpaced).map((frame) => timingAtBind(frame).last || 0));
  const rivals = unpaced.filter((frame) => !(timingAtBind(frame).last < newest));
  if (paced.length > 0 && rivals.length === 0) {
    const shortest = Math.min(...paced.map((frame) => timingAtBind(frame).period));
    return paced.find((frame) => timingAtBind(frame).period < COARSER * shortest) as Generation;
  }
  if (
    rivals.length === 1 &&
    (paced.length > 0 || unpaced.length === 1) &&
    paced.every((frame) => isReportBefore(frame, rivals[0]))
  )
    return rivals[0];
  const allHadRows = rivals.every((frame) => !Number.isNaN(timingAtBind(frame).last));
  if (paced.length === 0 && allHadRows) return rivals[0] ?? frames[0];
  const problem = `It is not clear which of ${namesOf(frames)} the result should have the rows of`;
  const cause = `${rivals[0].shape.name} had too few rows when it was bound to tell how often they come`;
  const remedy = `Choose with the option frame, as in { frame: ${printValue(rivals[0].shape.name)} }.`;
  throw new FormulaError('AMBIGUOUS_FRAME', `${problem}: ${cause}. ${remedy}`);
}

/** Refuses to join a coarser frame whose rows may be bars that are labelled by their starts, unless it was declared. */
export function checkDeclared(own: Generation, joined: Generation): void {
  if (!hasTimes(joined)) return;
  const { starts, period } = paceOf(joined);
  if (starts === undefined || joined.shape.options.asOf !== undefined || period < COARSER * paceOf(own).period) return;
  const { name } = joined.shape;
  const problem = `Every time in ${name} is the start of an interval, so it is not clear when its rows were known.`;
  const ifBars = `If they are bars that are labelled by their start, bind it with { every: '${starts}' }.`;
  throw new FormulaError(
    'AMBIGUOUS_JOIN',
    `${problem} ${ifBars} If each was known at its time, bind it with { asOf: true }.`,
  );
}
