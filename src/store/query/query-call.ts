import type { Plan } from '../../plan/node.js';
import type { HistoryRange } from '../../runtime/history.js';
import type { NewestOptions } from '../../runtime/latest.js';
import type { AgeRule } from '../../runtime/max-age.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { storedBound, type TimeInput } from '../../runtime/panel/select.js';
import { isWide } from '../../runtime/panel/times.js';
import type { Runner } from '../../runtime/runner.js';
import type { Generation } from '../generation.js';
import { spacingOf } from '../statistics.js';

/** What is asked of a query. */
export interface QueryCall {
  readonly kind: 'latest' | 'history' | 'subscription';
  readonly options: NewestOptions & HistoryRange & { readonly checkIds?: boolean };
  readonly runner: Runner;
  readonly signal: AbortSignal;
}

/** Which rows of a frame a query needs. Open ends are infinite. */
export interface NeededRows {
  readonly plan: Plan;
  /** The first time that `history` returns. It is absent for `latest`. */
  readonly first?: StoredTime;
  readonly last: StoredTime;
  readonly age: AgeRule;
  /** Only whole series will do, as for a subscription. */
  readonly whole: boolean;
  readonly runner: Runner;
  readonly signal: AbortSignal;
}

/** The rows of a frame that a plan needs, in its stored times. */
export function neededRows(
  generation: Generation,
  plan: Plan,
  { kind, options, runner, signal }: QueryCall,
): NeededRows {
  const { time } = generation.rows.layout;
  const bound = (name: string, given: TimeInput | undefined, side: 'first' | 'last'): StoredTime => {
    if (given === undefined) return side === 'first' ? -Infinity : Infinity;
    const stored = storedBound(time, name, given, side);
    return isWide(time.type) ? stored : Number(stored);
  };
  const age = { maxAge: options.maxAge, spacing: () => spacingOf(generation) };
  const common = { plan, age, whole: kind === 'subscription', runner, signal };
  if (kind !== 'history') return { ...common, last: bound('at', options.at, 'last') };
  return { ...common, first: bound('from', options.from, 'first'), last: bound('to', options.to, 'last') };
}
