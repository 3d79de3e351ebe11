// A series' state is its count of initial rows so far, and then the last `depth` values of each of its states.

import { Call, cell, slot } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';
import { squeeze } from '../drivers/squeeze';
import { combine } from '../recurrence/linear';
import { Machine, Output } from '../recurrence/machine';
import { interpret, interpretPair } from '../recurrence/steps';
import { fromLanes, toLanes } from '../recurrence/transfer';
import { reserve } from '../scratch';
import { leave } from './enter';
import { integerFromWhole, integerToFloat, takeOverflow } from './integer';

function historyOf(call: Call, machine: Machine, group: i32, state: i32): usize {
  return cell(call.stateOf(group), 1 + state * machine.depth);
}

/** Gives a series' first rows their initial values, and moves its beginning past them. */
function start(call: Call, machine: Machine, group: i32): void {
  let seen = i32(load<f64>(call.stateOf(group)));
  let row = call.begin(group);
  for (; seen < machine.depth && row < call.end(group); seen++, row++) {
    for (let state = 0; state < machine.states; state++) {
      const initial = cell(machine.initial, 2 * (state * machine.depth + seen));
      const input = i32(load<f64>(initial));
      const from = input < 0 ? initial + 8 : cell(call.input(input), row);
      const to = cell(historyOf(call, machine, group, state), seen);
      if (machine.output === Output.Double) store<f64>(to, load<f64>(from));
      else integerFromWhole(to, from, from, from, 1);
      if (state === machine.result) store<i64>(cell(call.out, row), load<i64>(to));
    }
    finish(machine, cell(call.out, row), 1);
  }
  store<f64>(call.stateOf(group), seen);
  setInteger(call.begins, group, row);
}

/** Turns a run of results into doubles, if they are integers. */
function finish(machine: Machine, at: usize, count: i32): void {
  if (machine.output === Output.Nearest) integerToFloat(at, at, at, at, count);
  if (machine.output !== Output.Low) return;
  for (; count > 0; count--, at += 8) store<f64>(at, f64(load<u32>(at)));
}

/** Moves each pair of series' history into the tiles or out of them. For the register machine, their rows go too. */
function exchange(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32, inwards: bool): void {
  const pitch = cell(0, machine.width);
  const depth = machine.depth;
  for (let lane = 0; lane < lanes; lane += 2) {
    const a = integer(groups, lane);
    const b = integer(groups, lane + 1);
    for (let state = 0; state < machine.states; state++) {
      const first = historyOf(call, machine, a, state);
      const second = historyOf(call, machine, b, state);
      if (inwards) toLanes(cell(machine.rowOf(state, -depth), lane), pitch, first, second, depth);
      else fromLanes(cell(machine.rowOf(state, rows - depth), lane), pitch, first, second, depth);
    }
    if (machine.isLinear) continue;
    const atA = cell(0, call.begin(a));
    const atB = cell(0, call.begin(b));
    if (inwards) {
      for (let i = 0; i < machine.loads; i++) {
        const column = machine.columnOf(call, i);
        toLanes(cell(machine.rowOf(machine.states + i, 0), lane), pitch, column + atA, column + atB, rows);
      }
    } else fromLanes(cell(machine.rowOf(machine.result, 0), lane), pitch, call.out + atA, call.out + atB, rows);
  }
}

/** Advances the series in `groups` by `rows` rows each. An odd last one fills both lanes of its pair. */
function advance(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32): void {
  setInteger(groups, lanes, integer(groups, lanes - 1));
  exchange(call, machine, groups, lanes, rows, true);
  if (machine.isLinear) {
    for (let lane = 0; lane < lanes; lane += 2) {
      const first = call.begin(integer(groups, lane));
      combine(machine, call.out, lane, cell(0, first), cell(0, call.begin(integer(groups, lane + 1))), rows);
    }
  } else if (lanes <= 2) interpretPair(machine, lanes, rows);
  else interpret(machine, lanes, rows);
  exchange(call, machine, groups, lanes, rows, false);
  for (let lane = 0; lane < lanes; lane++) {
    const group = integer(groups, lane);
    finish(machine, cell(call.out, call.begin(group)), rows);
    setInteger(call.begins, group, call.begin(group) + rows);
  }
}

/**
 * Runs the program in the call's arguments, and tells whether an integer overflowed. It takes out the gaps itself,
 * because only some of its inputs count: a quotient may well be missing in rows where the step does not choose it.
 */
export function recur(given: Call): bool {
  const call = squeeze(given, Machine.guardsOf(given));
  const machine = Machine.assemble(call);
  call.ensureState(1 + machine.states * machine.depth);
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
  leave(call);
  return takeOverflow();
}
