// Runs a program on one row. Its steps and its state stay in memory from row to row, so a row costs the host one call.
// The kernels are those of whole columns, and give the same bits. src/runtime/program/row-machine.ts lays it all out.
import { Call, cell, fillRows, Gaps, Running, slot } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { isGapAt } from '../drivers/gaps';
import { splat } from '../math/lanes';
import { evaluate } from '../math/shortcuts';
import { mark, release } from '../scratch';
import { enter, leave } from './enter';

/** @host */
enum StepKind {
  End,
  Shortcut,
  Row,
  /** A kernel whose call needs all that `enter` does, such as a window that has results before it is full. */
  Entered,
  /** A time-series kernel that keeps its own state. */
  Scan,
  /** The same with a result for each of several states, in consecutive registers. */
  Recurrence,
  /** One that is shown the last values. This and the next keep them in rings. */
  Window,
  /** The oldest of the last values, which needs no kernel. */
  Lag,
}

/** @host */
@unmanaged
class Step {
  kind!: StepKind;
  /** A place in the function table, or a shortcut. */
  kernel!: i32;
  out!: usize;
  /** The operands of a row kernel. An end's first is the register to return. */
  a!: usize;
  b!: usize;
  c!: usize;
  call!: usize;
  /** The addresses of a call's registers. A window's own inputs are rings, which its step fills from these. */
  inputs!: usize;
  /** Room for a window's results, and for the suffixes of its summaries. */
  results!: usize;
  suffixes!: usize;
}

/** The start of a machine, which its steps follow. @host */
@unmanaged
class StreamHeader {
  /** The first four registers, which take a row's values. */
  inputs!: usize;
  state!: usize;
  /** A copy of the state as it was before the last row. Both are whole vectors. */
  saved!: usize;
  stateBytes!: usize;
}

function runShortcut(step: Step): void {
  const shortcut = step.kernel;
  const a = v128.load(step.a);
  const b = v128.load(step.b);
  const c = step.c;
  v128.store(step.out, inline.always(evaluate(shortcut, a, b, c)));
}

function runKernel(step: Step, call: Call): void {
  const top = mark();
  call_indirect<void>(step.kernel, call);
  call.setGroup(0, 0, 1);
  release(top);
}

function runEntered(step: Step, call: Call): f64 {
  const top = mark();
  const inner = enter(call.withOwnBounds()) as Call;
  call_indirect<void>(step.kernel, inner);
  leave(inner);
  release(top);
  return load<f64>(step.out);
}

/** Each value goes into its ring twice, one window apart, so that the last ones always lie side by side. */
function advanceWindow(step: Step, call: Call): f64 {
  const running = changetype<Running>(call.running);
  const window = call.window;
  const next = running.next;
  for (let i = 0; i < call.arity; i++) {
    const value = load<f64>(load<usize>(slot(step.inputs, i)));
    const ring = call.input(i);
    setFloat(ring, next, value);
    setFloat(ring, next + window, value);
  }
  running.next = next + 1 === window ? 0 : next + 1;
  running.held = min(running.held + 1, window);
  if (running.held < window) return NaN;
  if (step.kind === StepKind.Lag) return float(call.input(0), next + 1);
  running.suffixes = step.suffixes;
  call.setGroup(0, next + 1, next + 1 + window);
  call.out = step.results - cell(0, next + 1);
  inline.always(runKernel(step, call));
  return float(step.results, window - 1);
}

/** What `enter` does for many rows, for one. */
function advanceSeries(step: Step): f64 {
  const call = changetype<Call>(step.call);
  const inputs = step.inputs;
  const arity = call.arity;
  if (step.kind === StepKind.Entered) return runEntered(step, call);
  if (step.kind === StepKind.Recurrence) fillRows(step.out, 0, 2 * call.resultCount, NaN);
  if (call.masked && isGapAt(slot(inputs, arity), 1, 0)) return NaN;
  if (call.gaps !== Gaps.Keep && inline.always(isGapAt(inputs, arity, 0))) {
    if (call.gaps === Gaps.Restart) memory.fill(call.running, 0, offsetof<Running>());
    return NaN;
  }
  if (step.kind >= StepKind.Window) return inline.always(advanceWindow(step, call));
  inline.always(runKernel(step, call));
  return load<f64>(step.out);
}

/** Values are stored in both lanes, since a vector cannot be loaded quickly just after half of it was stored. */
function runSteps(steps: usize): f64 {
  let step = changetype<Step>(steps);
  for (; step.kind !== StepKind.End; step = changetype<Step>((steps += offsetof<Step>()))) {
    if (step.kind === StepKind.Shortcut) {
      inline.always(runShortcut(step));
    } else if (step.kind === StepKind.Row) call_indirect<void>(step.kernel, step.out, step.a, step.b, step.c, 1);
    else v128.store(step.out, splat(inline.always(advanceSeries(step))));
  }
  return load<f64>(step.a);
}

/** Takes a further row, after saving the state, or one that `revises` the last, after restoring it. V8 passes a number faster than a boolean. */
export function takeRow(machine: usize, revises: i32, a: f64, b: f64, c: f64, d: f64): f64 {
  const header = changetype<StreamHeader>(machine);
  const from = revises ? header.saved : header.state;
  const to = revises ? header.state : header.saved;
  const bytes = header.stateBytes;
  const inputs = header.inputs;
  v128.store(inputs, splat(a));
  v128.store(inputs, splat(b), 16);
  v128.store(inputs, splat(c), 32);
  v128.store(inputs, splat(d), 48);
  if (bytes > 512) memory.copy(to, from, bytes);
  else for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
  return inline.always(runSteps(machine + offsetof<StreamHeader>()));
}
