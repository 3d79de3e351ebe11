// A series' state is its count of initial rows so far, and then the last `depth` values of each of its states.
import { Call, cell, slot } from '../drivers/call';
import { squeeze } from '../drivers/squeeze';
import { Machine, Output } from '../recurrence/machine';
import { combine, interpret } from '../recurrence/steps';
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
      if (state === machine.result) deliver(machine, cell(call.out, row), to, 1);
    }
  }
  store<f64>(call.stateOf(group), seen);
  store<i32>(slot(call.begins, group), row);
}

function transfer(to: usize, toStep: usize, from: usize, fromStep: usize, count: i32): void {
  for (; count > 0; count--, to += toStep, from += fromStep) store<i64>(to, load<i64>(from));
}

/** Copies one series' results out of a tile, as doubles. */
function deliver(machine: Machine, to: usize, from: usize, count: i32): void {
  const pitch = cell(0, machine.width);
  transfer(to, 8, from, pitch, count);
  if (machine.output === Output.Nearest) integerToFloat(to, to, to, to, count);
  if (machine.output !== Output.Low) return;
  for (; count > 0; count--, to += 8) store<f64>(to, f64(load<u32>(to)));
}

/** Advances the series in `groups` by `rows` rows each. */
function advance(call: Call, machine: Machine, groups: usize, lanes: i32, rows: i32): void {
  const pitch = cell(0, machine.width);
  const depth = machine.depth;
  for (let lane = 0; lane < lanes; lane++) {
    const group = load<i32>(slot(groups, lane));
    for (let state = 0; state < machine.states; state++) {
      transfer(cell(machine.rowOf(state, -depth), lane), pitch, historyOf(call, machine, group, state), 8, depth);
    }
    for (let i = 0; i < machine.loads; i++) {
      const column = call.input(i32(load<f64>(cell(machine.loaded, i))));
      transfer(cell(machine.rowOf(machine.states + i, 0), lane), pitch, cell(column, call.begin(group)), 8, rows);
    }
  }
  if (machine.isLinear) combine(machine, lanes, rows);
  else interpret(machine, lanes, rows);
  for (let lane = 0; lane < lanes; lane++) {
    const group = load<i32>(slot(groups, lane));
    for (let state = 0; state < machine.states; state++) {
      transfer(historyOf(call, machine, group, state), 8, cell(machine.rowOf(state, rows - depth), lane), pitch, depth);
    }
    deliver(machine, cell(call.out, call.begin(group)), cell(machine.rowOf(machine.result, 0), lane), rows);
    store<i32>(slot(call.begins, group), call.begin(group) + rows);
  }
}

/**
 * Runs the program in the call's arguments, and tells whether an integer overflowed. It takes out the gaps itself,
 * because only some of its inputs count: a quotient may well be missing in rows where the step does not choose it.
 */
export function recur(given: Call): bool {
  const machine = Machine.assemble(given);
  const call = squeeze(given, machine.guards);
  call.ensureState(1 + machine.states * machine.depth);
  const groups = reserve(slot(0, machine.width));
  // A series that ends hands its lane to the next.
  for (let lanes = 0, waiting = 0; ; ) {
    let kept = 0;
    let rows = machine.height;
    for (let lane = 0; kept < machine.width && (lane < lanes || waiting < call.groups); lane++) {
      const group = lane < lanes ? load<i32>(slot(groups, lane)) : waiting++;
      if (lane >= lanes) start(call, machine, group);
      const left = call.end(group) - call.begin(group);
      if (left === 0) continue;
      store<i32>(slot(groups, kept++), group);
      rows = min(rows, left);
    }
    if ((lanes = kept) === 0) break;
    advance(call, machine, groups, lanes, rows);
  }
  leave(call);
  return takeOverflow();
}
