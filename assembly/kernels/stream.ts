// Runs a program on one row. Its steps and its state stay in memory from row to row, so a row costs the host one call.
// The kernels are those of whole columns, and give the same bits. src/runtime/program/row-machine.ts lays it all out.
import { Call, cell, Gaps, Running, slot } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { isGapAt } from '../drivers/gaps';
import { splat } from '../math/lanes';
import { mark, release } from '../scratch';

/** @host */
enum StepKind {
  /** Back to the host. */
  End,
  Move,
  Row,
  /** A time-series kernel that keeps its own state. */
  Scan,
  /** One that is shown the last values. */
  Window,
}

/** @host */
@unmanaged
class Step {
  kind!: StepKind;
  /** A place in the function table. */
  kernel!: u32;
  out!: usize;
  /** The operands of a move or of a row kernel. */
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

function runKernel(step: Step, call: Call): void {
  const top = mark();
  call_indirect<void>(step.kernel, call);
  call.setGroup(0, 0, 1);
  release(top);
}

/** Each value goes into its ring twice, one window apart, so that the last ones always lie side by side. */
function advanceWindow(step: Step, call: Call): f64 {
  const running = changetype<Running>(call.running);
  const window = call.window;
  const next = running.next;
  for (let i = 0; i < call.arity; i++) {
    const value = load<f64>(load<usize>(slot(step.inputs, i)));
    setFloat(call.input(i), next, value);
    setFloat(call.input(i), next + window, value);
  }
  running.next = next + 1 === window ? 0 : next + 1;
  running.held = min(running.held + 1, window);
  if (running.held < window) return NaN;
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
  if (call.masked && isGapAt(slot(inputs, arity), 1, 0)) return NaN;
  if (call.gaps !== Gaps.Keep && inline.always(isGapAt(inputs, arity, 0))) {
    if (call.gaps === Gaps.Restart) memory.fill(call.running, 0, offsetof<Running>());
    return NaN;
  }
  if (step.kind === StepKind.Window) return inline.always(advanceWindow(step, call));
  inline.always(runKernel(step, call));
  return load<f64>(step.out);
}

/**
 * Copies a state of whole vectors, which is how a row is made revisable and how it is taken back, and then runs steps
 * up to the next end. Values are stored in both lanes, since a vector cannot be loaded quickly just after half of it was stored.
 */
export function runSteps(steps: usize, from: usize, to: usize, bytes: usize): void {
  if (bytes > 512) memory.copy(to, from, bytes);
  else for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
  for (; ; steps += offsetof<Step>()) {
    const step = changetype<Step>(steps);
    const kind = step.kind;
    if (kind === StepKind.Row) call_indirect<void>(step.kernel, step.out, step.a, step.b, step.c, 1);
    else if (kind === StepKind.Move) v128.store(step.out, v128.load64_splat(step.a));
    else if (kind === StepKind.End) return;
    else v128.store(step.out, splat(inline.always(advanceSeries(step))));
  }
}
