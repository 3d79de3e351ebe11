// Recurrences cannot be vectorised along time, so four series advance side by side, in two pairs of lanes.
import { add, loadLanes, splat, storeLanes } from '../math/lanes';
import { reserve } from '../scratch';
import { Call, cell, fillRows, slot } from './call';

const LANES = 4;
/** A series' state is its count of rows, its last result, and then the kernel's own fields. */
const OWN_WORDS = 2;

/** Deals series out to the lanes, and moves their state in and out. */
@unmanaged
class Lanes {
  call!: Call;
  words!: i32;
  /** The state of both pairs, a vector for each word. */
  vectors!: usize;
  /** For each lane: its group, its next row, and the rows that it has left. */
  groups!: usize;
  rows!: usize;
  left!: usize;
  active!: i32;
  waiting!: i32;
  /** The rows of the run that was last handed out. */
  run!: i32;

  static open(call: Call, words: i32): Lanes {
    const lanes = changetype<Lanes>(reserve(offsetof<Lanes>()));
    call.ensureState(words);
    lanes.call = call;
    lanes.words = words;
    lanes.vectors = reserve(cell(0, LANES * words));
    lanes.groups = reserve(slot(0, 3 * LANES));
    lanes.rows = slot(lanes.groups, LANES);
    lanes.left = slot(lanes.rows, LANES);
    lanes.active = lanes.waiting = lanes.run = 0;
    return lanes;
  }

  @inline pair(index: i32): usize {
    return cell(this.vectors, 2 * index * this.words);
  }

  /** The byte offset of a lane's next row. An idle lane repeats the first, and so writes the same results. */
  @inline offset(lane: i32): usize {
    return cell(0, load<i32>(slot(this.rows, lane < this.active ? lane : 0)));
  }

  /** Books the last run, and gives the length of the next: 0 once each series has ended or has had `limit` rows. */
  next(limit: f64): i32 {
    const call = this.call;
    const words = this.words;
    let active = 0;
    for (let lane = 0; lane < this.active; lane++) {
      const group = load<i32>(slot(this.groups, lane));
      const state = call.stateOf(group);
      const from = cell(this.pair(lane >> 1), lane & 1);
      for (let word = 1; word < words; word++) store<f64>(cell(state, word), load<f64>(cell(from, 2 * word)));
      const seen = load<f64>(state) + this.run;
      store<f64>(state, seen);
      const row = call.begin(group) + this.run;
      if (limit < Infinity) fillRows(call.out, call.begin(group), row - i32(seen === limit), NaN);
      store<i32>(slot(call.begins, group), row);
      if (load<i32>(slot(this.left, lane)) > this.run) store<i32>(slot(this.groups, active++), group);
    }
    for (; active < LANES && this.waiting < call.groups; this.waiting++) {
      const group = this.waiting;
      if (call.begin(group) < call.end(group) && load<f64>(call.stateOf(group)) < limit) {
        store<i32>(slot(this.groups, active++), group);
      }
    }
    this.active = active;
    if (active === 0) return (this.waiting = 0);

    let run = i32.MAX_VALUE;
    for (let lane = 0; lane < LANES; lane++) {
      const group = load<i32>(slot(this.groups, lane < active ? lane : 0));
      const state = call.stateOf(group);
      const to = cell(this.pair(lane >> 1), lane & 1);
      for (let word = 0; word < words; word++) store<f64>(cell(to, 2 * word), load<f64>(cell(state, word)));
      let left = call.end(group) - call.begin(group);
      if (limit - load<f64>(state) < left) left = i32(limit - load<f64>(state));
      store<i32>(slot(this.rows, lane), call.begin(group));
      store<i32>(slot(this.left, lane), left);
      run = min(run, left);
    }
    return (this.run = run);
  }
}

/** The input of a pair of lanes, or `otherwise` if the kernel does not have that many. */
function operand(present: bool, column: usize, first: usize, second: usize, otherwise: v128): v128 {
  return present ? loadLanes(column + first, column + second) : otherwise;
}

function runLanes<Kernel>(lanes: Lanes, rows: i32, starting: bool): void {
  const call = lanes.call;
  const kernelA = changetype<Kernel>(cell(lanes.pair(0), 2 * OWN_WORDS));
  const kernelB = changetype<Kernel>(cell(lanes.pair(1), 2 * OWN_WORDS));
  const hasY = kernelA.arity() > 1;
  const hasZ = kernelA.arity() > 2;
  if (isDefined(kernelA.configure)) {
    kernelA.configure(call);
    kernelB.configure(call);
  }
  const p = splat(call.arg(1));
  const q = splat(call.arg(2));
  let x = call.input(0);
  let y = hasY ? call.input(1) : 0;
  let z = hasZ ? call.input(2) : 0;
  const at0 = lanes.offset(0);
  const at1 = lanes.offset(1);
  const at2 = lanes.offset(2);
  const at3 = lanes.offset(3);
  let countA = v128.load(lanes.pair(0));
  let countB = v128.load(lanes.pair(1));
  let a = v128.load(lanes.pair(0), 16);
  let b = v128.load(lanes.pair(1), 16);
  for (let out = call.out, end = cell(out, rows); out < end; out += 8, x += 8, y += 8, z += 8) {
    const xA = loadLanes(x + at0, x + at1);
    const xB = loadLanes(x + at2, x + at3);
    const yA = inline.always(operand(hasY, y, at0, at1, p));
    const yB = inline.always(operand(hasY, y, at2, at3, p));
    const zA = inline.always(operand(hasZ, z, at0, at1, q));
    const zB = inline.always(operand(hasZ, z, at2, at3, q));
    if (starting) {
      a = kernelA.start(a, xA, yA, zA, (countA = add(countA, splat(1))));
      b = kernelB.start(b, xB, yB, zB, (countB = add(countB, splat(1))));
    } else {
      a = kernelA.step(a, xA, yA, zA);
      b = kernelB.step(b, xB, yB, zB);
    }
    storeLanes(out + at0, out + at1, a);
    storeLanes(out + at2, out + at3, b);
  }
  v128.store(lanes.pair(0), a, 16);
  v128.store(lanes.pair(1), b, 16);
}

/**
 * Runs a recurrence kernel: a class whose v128 fields are its state, zero at first, with three inlined methods.
 * - `arity()` is the number of inputs, up to 3.
 * - `start(previous, x, y, z, count)` takes a series' first rows, as many as the first argument says. Only its last
 *   result is shown.
 * - `step(previous, x, y, z)` takes all the others.
 * Where there is no second or third input, `y` and `z` are the second and third arguments. A kernel that needs
 * more of them keeps them in fields, which it sets in `configure(call)`.
 */
export function scan<Kernel>(call: Call): void {
  const lanes = Lanes.open(call, OWN_WORDS + i32(offsetof<Kernel>() >> 4));
  for (let rows = 0; (rows = lanes.next(call.arg(0))) > 0; ) inline.always(runLanes<Kernel>(lanes, rows, true));
  for (let rows = 0; (rows = lanes.next(Infinity)) > 0; ) inline.always(runLanes<Kernel>(lanes, rows, false));
}
