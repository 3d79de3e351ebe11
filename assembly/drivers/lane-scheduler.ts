import { reserve } from '../scratch';
import { Call, cell, fillRows, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';

/** How many series a recurrence advances side by side. @host */
export const LANES = 8;

/** Assigns series to SIMD lanes, a new one whenever one ends, and moves their state in and out. A state starts with the series' count of rows. */
@unmanaged
export class LaneScheduler {
  call!: Call;
  words!: i32;
  /** The state of each pair of lanes, a vector for each word. */
  vectors!: usize;
  /** For each lane: its group, and the byte offset of its next row. */
  groups!: usize;
  offsets!: usize;
  active!: i32;
  waiting!: i32;
  /** How many rows all lanes advance before they are next assigned. */
  run!: i32;

  static open(call: Call, words: i32): LaneScheduler {
    const lanes = changetype<LaneScheduler>(reserve(offsetof<LaneScheduler>()));
    call.ensureState(words);
    lanes.call = call;
    lanes.words = words;
    lanes.vectors = reserve(cell(0, LANES * words));
    lanes.groups = reserve(slot(0, 2 * LANES));
    lanes.offsets = slot(lanes.groups, LANES);
    lanes.active = lanes.waiting = lanes.run = 0;
    return lanes;
  }

  /** The state of the pair that a lane is in. */
  @inline pair(lane: i32): usize {
    return cell(this.vectors, (lane & ~1) * this.words);
  }

  @inline offset(lane: i32): usize {
    return load<usize>(slot(this.offsets, lane));
  }

  /** Saves the lanes' states, assigns them again, and gives the next `run`: 0 once each series has ended or has had `limit` rows. */
  next(limit: f64): i32 {
    const call = this.call;
    const words = this.words;
    const groups = this.groups;
    const taken = this.run;
    let active = 0;
    for (let lane = 0; lane < this.active; lane++) {
      const group = integer(groups, lane);
      const state = call.stateOf(group);
      const from = cell(this.pair(lane), lane & 1);
      for (let word = 1; word < words; word++) setFloat(state, word, float(from, 2 * word));
      const seen = load<f64>(state) + taken;
      store<f64>(state, seen);
      const row = call.begin(group) + taken;
      if (limit < Infinity) fillRows(call.out, call.begin(group), row - i32(seen === limit), NaN);
      setInteger(call.begins, group, row);
      if (row < call.end(group) && seen < limit) setInteger(groups, active++, group);
    }
    for (; active < LANES && this.waiting < call.groups; this.waiting++) {
      const group = this.waiting;
      if (call.begin(group) < call.end(group) && load<f64>(call.stateOf(group)) < limit) {
        setInteger(groups, active++, group);
      }
    }
    this.active = active;
    if (active === 0) return (this.waiting = 0);

    let run = i32.MAX_VALUE;
    // An idle lane repeats the first, and so writes the same results.
    for (let lane = 0; lane < (active > 2 ? LANES : 2); lane++) {
      const group = integer(groups, lane < active ? lane : 0);
      const state = call.stateOf(group);
      const to = cell(this.pair(lane), lane & 1);
      for (let word = 0; word < words; word++) setFloat(to, 2 * word, float(state, word));
      store<usize>(slot(this.offsets, lane), cell(0, call.begin(group)));
      run = min(run, call.end(group) - call.begin(group));
      if (limit - load<f64>(state) < run) run = i32(limit - load<f64>(state));
    }
    return (this.run = run);
  }
}
