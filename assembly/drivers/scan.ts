// Recurrences cannot be vectorised along time, so series advance side by side. Four pairs of them hide the wait for
// each one's last result.
import { add, firstLane, loadLanes, splat, storeLanes } from '../math/lanes';
import { reserve } from '../scratch';
import { Call, cell } from './call';
import { float, setFloat } from './cells';
import { LANES, LaneScheduler } from './lane-scheduler';
import { Export, runInStretches } from './stretches';

/** A series' state is its count of rows, its last result, and then the kernel's own fields. */
const OWN_WORDS = 2;
const LAST_RESULT = 16;

/**
 * Takes one row of the two series at byte offsets `first` and `second` from `out`, `x`, `y` and `z`. `count` is how many
 * rows that makes, if they are `starting`.
 */
// biome-ignore format: The parameters are the driver's registers, and read best in their groups.
function advance<Kernel>(
  pair: usize, previous: v128, first: usize, second: usize,
  out: usize, x: usize, y: usize, z: usize, p: v128, q: v128,
  starting: bool, count: v128,
): v128 {
  const kernel = changetype<Kernel>(cell(pair, 2 * OWN_WORDS));
  const a = loadLanes(x + first, x + second);
  const b = kernel.arity() > 1 ? loadLanes(y + first, y + second) : p;
  const c = kernel.arity() > 2 ? loadLanes(z + first, z + second) : q;
  const result = starting ? kernel.start(previous, a, b, c, count) : kernel.step(previous, a, b, c);
  storeLanes(out + first, out + second, result);
  return result;
}

/** Takes the run of the pair of lanes at `lane` or, if `wide`, of all four pairs. */
function takeRun<Kernel>(scheduler: LaneScheduler, lane: i32, wide: bool, starting: bool): void {
  const call = scheduler.call;
  const pair = scheduler.pair(lane);
  const apart = cell(0, 2 * OWN_WORDS) + offsetof<Kernel>();
  const p = splat(call.arg(1));
  const q = splat(call.arg(2));
  const at0 = scheduler.offset(lane);
  const at1 = scheduler.offset(lane + 1);
  const at2 = scheduler.offset(2);
  const at3 = scheduler.offset(3);
  const at4 = scheduler.offset(4);
  const at5 = scheduler.offset(5);
  const at6 = scheduler.offset(6);
  const at7 = scheduler.offset(7);
  let count = v128.load(pair);
  let a = v128.load(pair, LAST_RESULT);
  let b = v128.load(pair + apart, LAST_RESULT);
  let c = v128.load(pair + 2 * apart, LAST_RESULT);
  let d = v128.load(pair + 3 * apart, LAST_RESULT);
  let x = call.input(0);
  let y = call.input(1);
  let z = call.input(2);
  for (let out = call.out, end = cell(out, scheduler.run); out < end; out += 8, x += 8, y += 8, z += 8) {
    if (starting) count = add(count, splat(1));
    a = inline.always(advance<Kernel>(pair, a, at0, at1, out, x, y, z, p, q, starting, count));
    if (!wide) continue;
    b = inline.always(advance<Kernel>(pair + apart, b, at2, at3, out, x, y, z, p, q, false, count));
    c = inline.always(advance<Kernel>(pair + 2 * apart, c, at4, at5, out, x, y, z, p, q, false, count));
    d = inline.always(advance<Kernel>(pair + 3 * apart, d, at6, at7, out, x, y, z, p, q, false, count));
  }
  v128.store(pair, a, LAST_RESULT);
  if (!wide) return;
  v128.store(pair + apart, b, LAST_RESULT);
  v128.store(pair + 2 * apart, c, LAST_RESULT);
  v128.store(pair + 3 * apart, d, LAST_RESULT);
}

function takePairs<Kernel>(scheduler: LaneScheduler, starting: bool): void {
  for (let lane = 0; lane < scheduler.active; lane += 2) {
    const kernel = changetype<Kernel>(cell(scheduler.pair(lane), 2 * OWN_WORDS));
    if (isDefined(kernel.configure)) kernel.configure(scheduler.call);
    inline.always(takeRun<Kernel>(scheduler, lane, false, starting));
  }
}

/** Advances series that each get at most one row, as in a stream or a live bar. They would not repay a scheduler. */
function takeSingleRows<Kernel>(call: Call, words: i32): void {
  const pair = offsetof<Kernel>() > 0 ? reserve(cell(0, 2 * words)) : 0;
  const kernel = changetype<Kernel>(cell(pair, 2 * OWN_WORDS));
  const startRows = call.arg(0);
  const p = splat(call.arg(1));
  const q = splat(call.arg(2));
  const out = call.out;
  const x = call.input(0);
  const y = call.input(1);
  const z = call.input(2);
  for (let group = 0; group < call.groups; group++) {
    const row = call.begin(group);
    if (row === call.end(group)) continue;
    const state = call.stateOf(group);
    const count = float(state, 0) + 1;
    for (let word = OWN_WORDS; word < words; word++) v128.store(cell(pair, 2 * word), splat(float(state, word)));
    if (isDefined(kernel.configure)) kernel.configure(call);
    const at = cell(0, row);
    const previous = splat(float(state, 1));
    const starting = count <= startRows;
    const result = inline.always(advance<Kernel>(pair, previous, at, at, out, x, y, z, p, q, starting, splat(count)));
    setFloat(state, 0, count);
    setFloat(state, 1, firstLane(result));
    for (let word = OWN_WORDS; word < words; word++) setFloat(state, word, float(pair, 2 * word));
    if (count < startRows) setFloat(out, row, NaN);
  }
}

/**
 * Runs a recurrence kernel: a class whose v128 fields are its state, zero at first, with three inlined methods.
 * - `arity()` is the number of inputs, up to 3.
 * - `start(previous, x, y, z, count)` takes a series' first rows, as many as the first argument says. Only its last
 *   result is shown.
 * - `step(previous, x, y, z)` takes all the others.
 * Where there is no second or third input, `y` and `z` are the second and third arguments. A kernel that needs
 * more of them keeps them in fields, which it sets in `configure(call)`. `caller` is the export that runs it.
 */
export function scan<Kernel>(call: Call, caller: Export): void {
  const words = OWN_WORDS + i32(offsetof<Kernel>() >> 4);
  if (call.hasSingleRows()) {
    inline.always(takeSingleRows<Kernel>(call, words));
    return;
  }
  const scheduler = LaneScheduler.open(call, words);
  runInStretches(call, scheduler.words, LANES, caller);
  while (scheduler.next(call.arg(0)) > 0) takePairs<Kernel>(scheduler, true);
  while (scheduler.next(Infinity) > 0) {
    if (scheduler.active > 2) inline.always(takeRun<Kernel>(scheduler, 0, true, false));
    else takePairs<Kernel>(scheduler, false);
  }
}
