// A series' state is its count of initial rows so far, and then the last `depth` values of each of its states.

import { Call, cell, slot } from '../drivers/call';
import { float, integer, setInteger } from '../drivers/cells';
import { runInStretches, seemsToForget } from '../drivers/stretches';
import { interpret } from '../recurrence/interpreter';
import { combine } from '../recurrence/linear';
import { Machine, Output, stateWordsOf } from '../recurrence/machine';
import { fromLanes, toLanes } from '../recurrence/transfer';
import { reserve } from '../scratch';
import { integerFromWhole, integerToFloat, setOverflow, takeOverflow } from './integer';

/** How many stretches a lone series is cut into. */
const STRETCHES = 16;

function historyOf(call: Call, machine: Machine, group: i32, state: i32): usize {
  return cell(call.stateOf(group), 1 + state * machine.depth);
}

/** A state's `index`th initial value, as it is on a row. */
function initialValue(call: Call, machine: Machine, state: i32, index: i32, row: i32): f64 {
  const operand = cell(machine.initial, 2 * (state * machine.depth + index));
  const input = i32(float(operand, 0));
  return input < 0 ? float(operand, 1) : float(call.input(input), row);
}

/** Gives a series' first rows their initial values, and moves its beginning past them. A row that lacks one is missing. */
function start(call: Call, machine: Machine, group: i32): void {
  let seen = i32(load<f64>(call.stateOf(group)));
  let row = call.begin(group);
  for (; seen < machine.depth && row < call.end(group); row++) {
    let isPresent = true;
    for (let state = 0; state < machine.states; state++) {
      const to = cell(historyOf(call, machine, group, state), seen);
      store<f64>(to, initialValue(call, machine, state, seen, row));
      if (isNaN(load<f64>(to))) isPresent = false;
      if (machine.output !== Output.Double) integerFromWhole(to, to, to, to, 1);
    }
    for (let i = 0; i < call.resultCount; i++) {
      const result = load<i64>(cell(historyOf(call, machine, group, integer(call.results, i)), seen));
      store<i64>(cell(call.resultColumn(i), row), isPresent ? result : machine.missing());
    }
    finish(call, machine, row, 1);
    seen += i32(isPresent);
  }
  store<f64>(call.stateOf(group), seen);
  setInteger(call.begins, group, row);
}

/** Turns a run of results into doubles, if they are integers. */
function finish(call: Call, machine: Machine, row: i32, count: i32): void {
  for (let i = 0; i < call.resultCount && machine.output !== Output.Double; i++) {
    const first = cell(call.resultColumn(i), row);
    if (machine.output === Output.Nearest) integerToFloat(first, first, first, first, count);
    else for (let at = first; at < cell(first, count); at += 8) store<f64>(at, f64(load<u32>(at)));
  }
}

/** Moves each pair of series' history into the tiles, or out of them after `rows` rows. */
function moveHistory(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32, inwards: bool): void {
  const pitch = cell(0, machine.width);
  const depth = machine.depth;
  for (let lane = 0; lane < lanes; lane += 2) {
    for (let state = 0; state < machine.states; state++) {
      const first = historyOf(call, machine, integer(groups, lane), state);
      const second = historyOf(call, machine, integer(groups, lane + 1), state);
      if (inwards) toLanes(cell(machine.rowOf(state, -depth), lane), pitch, first, second, depth);
      else fromLanes(cell(machine.rowOf(state, rows - depth), lane), pitch, first, second, depth);
    }
  }
}

/** The byte offset, in the call's columns, of the next row of a lane's series. */
function offsetOf(call: Call, groups: usize, lane: i32): usize {
  return cell(0, call.begin(integer(groups, lane)));
}

/** Runs the register machine a row at a time, and carries each series' state over the rows that come out missing. */
function interpretWithGaps(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32): void {
  const missingValue = i64x2.splat(machine.missing());
  machine.hadGap = false;
  for (let row = 0; row < rows; row++) {
    interpret(machine, lanes, row, row + 1);
    for (let lane = 0; lane < lanes; lane += 2) {
      const isMissing = machine.missingLanes(lane, row, row + 1);
      const first = cell(offsetOf(call, groups, lane), row);
      const second = cell(offsetOf(call, groups, lane + 1), row);
      for (let i = 0; i < call.resultCount; i++) {
        const results = v128.load(cell(machine.rowOf(integer(call.results, i), row), lane));
        const shown = v128.bitselect(missingValue, results, isMissing);
        // A lone last series has the same place in both lanes, and only the first lane is its own.
        v128.store64_lane(call.resultColumn(i) + second, shown, 1);
        v128.store64_lane(call.resultColumn(i) + first, shown, 0);
      }
      const missing = i64x2.bitmask(isMissing) & (lane + 1 < lanes ? 3 : 1);
      if (missing === 0) continue;
      machine.hadGap = true;
      if (missing & 1) machine.carryOver(lane, row);
      if (missing & 2) machine.carryOver(lane + 1, row);
    }
  }
}

/** Runs the register machine. Unless the last tile had a missing result, it looks for one only afterwards, and then starts over. */
function runMachine(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  for (let lane = 0; lane < lanes; lane += 2) {
    for (let i = 0; i < machine.loads; i++) {
      const first = machine.columnOf(call, i) + offsetOf(call, groups, lane);
      const second = machine.columnOf(call, i) + offsetOf(call, groups, lane + 1);
      toLanes(cell(machine.rowOf(machine.states + i, 0), lane), pitch, first, second, rows);
    }
  }
  if (machine.hadGap) {
    interpretWithGaps(call, machine, groups, lanes, rows);
    return;
  }
  const hadOverflowed = takeOverflow();
  interpret(machine, lanes, 0, rows);
  const mayMiss = machine.mayMiss(rows);
  for (let lane = 0; lane < lanes; lane += 2) {
    if (mayMiss && i64x2.bitmask(machine.missingLanes(lane, 0, rows)) & (lane + 1 < lanes ? 3 : 1)) {
      setOverflow(hadOverflowed);
      interpretWithGaps(call, machine, groups, lanes, rows);
      return;
    }
    for (let i = 0; i < call.resultCount; i++) {
      const first = call.resultColumn(i) + offsetOf(call, groups, lane);
      const second = call.resultColumn(i) + offsetOf(call, groups, lane + 1);
      fromLanes(cell(machine.rowOf(integer(call.results, i), 0), lane), pitch, first, second, rows);
    }
  }
  if (hadOverflowed) setOverflow(true);
}

/** Advances the series in `groups` by `rows` rows each. An odd last one fills both lanes of its pair. */
function advance(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32): void {
  setInteger(groups, lanes, integer(groups, lanes - 1));
  moveHistory(call, machine, groups, lanes, rows, true);
  if (machine.isLinear) {
    for (let lane = 0; lane < lanes; lane += 2) {
      combine(machine, call.out, lane, offsetOf(call, groups, lane), offsetOf(call, groups, lane + 1), rows);
    }
  } else runMachine(call, machine, groups, lanes, rows);
  moveHistory(call, machine, groups, lanes, rows, false);
  for (let lane = 0; lane < lanes; lane++) {
    const group = integer(groups, lane);
    finish(call, machine, call.begin(group), rows);
    setInteger(call.begins, group, call.begin(group) + rows);
  }
}

/** Advances each series of a call to its end. */
export function advanceToEnd(given: Call): void {
  const call = given.withOwnBounds();
  const machine = Machine.assemble(call);
  const groups = reserve(slot(0, machine.width + 1));
  // A series that ends hands its lane to the next.
  for (let lanes = 0, waiting = 0; ; ) {
    let kept = 0;
    let rows = machine.height;
    for (let lane = 0; kept < machine.width && (lane < lanes || waiting < call.groups); lane++) {
      const group = lane < lanes ? integer(groups, lane) : waiting++;
      if (lane >= lanes) start(call, machine, group);
      const left = call.end(group) - call.begin(group);
      if (left === 0) continue;
      setInteger(groups, kept++, group);
      rows = min(rows, left);
    }
    if ((lanes = kept) === 0) break;
    advance(call, machine, groups, lanes, rows);
  }
}

/** Runs the program in the call's arguments, and tells whether an integer overflowed. */
export function recur(given: Call): bool {
  given.spares = reserve(slot(0, given.resultCount));
  for (let i = 1; i < given.resultCount; i++) setInteger(given.spares, i, i32(reserve(cell(0, given.rows()))));
  const call = given.withOwnBounds();
  const words = stateWordsOf(call);
  call.ensureState(words);
  if (seemsToForget(call, words, advanceToEnd)) runInStretches(call, words, STRETCHES, advanceToEnd);
  advanceToEnd(call);
  return takeOverflow();
}

/** The list of groups of a stream, which has only the first. */
const FIRST_GROUP = memory.data(8);

/** Lays out a call's machine once, for all the rows of a stream. */
export function openRecurrence(address: usize): void {
  const call = changetype<Call>(address);
  call.running = changetype<usize>(Machine.assemble(call));
}

/** Runs a stream's row on the machine that was opened for it. */
export function recurOnRow(call: Call): void {
  const machine = changetype<Machine>(call.running);
  if (load<f64>(call.state) < machine.depth) start(call, machine, 0);
  else advance(call, machine, FIRST_GROUP, 1, 1);
}

/** Puts the `index`th of a recurrence's results where its first was, for `leave` to carry back. */
export function takeResult(call: Call, index: i32): void {
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    memory.copy(cell(call.out, begin), cell(call.resultColumn(index), begin), cell(0, call.end(group) - begin));
  }
}
