// One long series would leave most lanes idle. But a recurrence that forgets reaches the very same bits from any start,
// given a long enough burn-in. So the series is cut into stretches, consecutive ranges of rows, which run speculatively in
// separate lanes, each after a burn-in over the rows before it. A stretch's results are kept only if its starting state
// equals the final state of the one before, and otherwise it is run again.
import { reserve } from '../scratch';
import { Call, cell } from './call';

/** The export that runs a kernel. */
export type Export = (call: Call) => void;

/** Fewer stretches than this do not repay their burn-ins. */
const LEAST_STRETCHES = 4;

/** Each stretch is at least as long as a burn-in, and the first is longer by one. */
function stretchesIn(call: Call, group: i32, lanes: i32): i32 {
  return min(lanes, (call.end(group) - call.begin(group)) / call.burnIn - 1);
}

/** The first word of a state counts rows, and matters only until the series has had as many as the first argument says. */
function areAlike(call: Call, a: usize, b: usize, bytes: usize): bool {
  if (min(load<f64>(a), call.arg(0)) !== min(load<f64>(b), call.arg(0))) return false;
  while ((bytes -= 8) > 0) if (load<i64>(a + bytes) !== load<i64>(b + bytes)) return false;
  return true;
}

function runGroup(call: Call, group: i32, count: i32, bytes: usize, kernel: Export): void {
  const begin = call.begin(group);
  const end = call.end(group);
  const size = (end - begin - call.burnIn) / count;
  const state = call.stateOf(group);

  const parts = call.regrouped(count);
  const states = reserve(bytes * count);
  const guesses = reserve(bytes * count);
  parts.burnIn = 0;
  parts.groups = count;
  parts.state = states;
  parts.stride = bytes;
  // The first stretch's burn-in is its real beginning. The others' results are overwritten.
  memory.fill(states, 0, bytes * count);
  memory.copy(states, state, bytes);
  for (let i = 0; i < count; i++) parts.setGroup(i, begin + i * size, begin + i * size + call.burnIn);
  kernel(parts);
  memory.copy(guesses, states, bytes * count);
  for (let i = 0; i < count; i++) parts.setGroup(i, parts.end(i), i + 1 < count ? parts.end(i) + size : end);
  kernel(parts);

  parts.groups = 1;
  for (let i = 1; i < count; i++) {
    parts.state = states + bytes * i;
    const before = parts.state - bytes;
    const guess = guesses + bytes * i;
    if (areAlike(call, before, guess, bytes)) {
      store<f64>(parts.state, load<f64>(before) + load<f64>(parts.state) - load<f64>(guess));
      continue;
    }
    memory.copy(parts.state, before, bytes);
    parts.setGroup(0, begin + call.burnIn + i * size, parts.end(i));
    kernel(parts);
  }
  memory.copy(state, parts.state, bytes);
}

/** Runs the long groups of a call that has only one or two, and leaves them empty. A state is `words` doubles, and the kernel has so many lanes. */
export function runInStretches(call: Call, words: i32, lanes: i32, kernel: Export): void {
  if (call.burnIn === 0 || call.groups > 2) return;
  for (let group = 0; group < call.groups; group++) {
    const count = stretchesIn(call, group, lanes);
    if (count < LEAST_STRETCHES * call.groups) continue;
    runGroup(call, group, count, cell(0, words), kernel);
    call.setGroup(group, call.end(group), call.end(group));
  }
}

/**
 * Whether a kernel that may never forget is worth running in stretches: two runs that start a row apart end a burn-in in
 * the same state. It tries the first group, and leaves results there that must be overwritten.
 */
export function seemsToForget(call: Call, words: i32, kernel: Export): bool {
  if (call.burnIn === 0 || call.groups < 1 || call.groups > 2) return false;
  if (stretchesIn(call, 0, LEAST_STRETCHES) < LEAST_STRETCHES) return false;
  const trial = call.regrouped(2);
  trial.groups = 2;
  trial.state = 0;
  trial.ensureState(words);
  for (let i = 0; i < 2; i++) trial.setGroup(i, call.begin(0) + i, call.begin(0) + call.burnIn);
  kernel(trial);
  return areAlike(call, trial.stateOf(0), trial.stateOf(1), trial.stride);
}
