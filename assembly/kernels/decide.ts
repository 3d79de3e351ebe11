// Takes rows through a list of tests, each of which leads to another or to an outcome: see src/plan/decision.ts.
// Sixteen rows go together, as the bits of a mask, and a test that none of them has reached is passed over.
import { Call, cell } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { mapRows } from '../drivers/rows';
import { add, mul, splat, sub } from '../math/lanes';
import { reserve } from '../scratch';

const BLOCK = 16;
/** The share of the first input by which a sum must exceed zero. Rounding cannot account for that much. */
const MARGIN = 2 * f64.EPSILON;

/** A multiple of a column that is read some rows back. */
@unmanaged
class Term {
  weight!: f64;
  /** The address of its value for row 0. */
  column!: usize;
}

/** Whether a sum of terms is positive. A target is the index of a lower test, or the complement of an outcome. */
@unmanaged
class Test {
  ifTrue!: i32;
  ifFalse!: i32;
  terms!: usize;
  termsEnd!: usize;
  /** The rows of the block that have reached it. */
  rows!: u32;
}

function testAt(tests: usize, index: i32): Test {
  return changetype<Test>(tests + usize(index) * offsetof<Test>());
}

/** The tests that follow a call's first two arguments: two targets, a count, and each term's input, lag and weight. */
function readTests(call: Call, count: i32): usize {
  const tests = reserve(usize(count) * offsetof<Test>());
  for (let index = 0, at = 2; index < count; index++) {
    const test = testAt(tests, index);
    const bytes = usize(call.arg(at + 2)) * sizeof<v128>();
    test.ifTrue = i32(call.arg(at));
    test.ifFalse = i32(call.arg(at + 1));
    test.terms = reserve(bytes);
    test.termsEnd = test.terms + bytes;
    test.rows = 0;
    at += 3;
    for (let address = test.terms; address < test.termsEnd; address += sizeof<v128>(), at += 3) {
      const term = changetype<Term>(address);
      term.column = cell(call.input(i32(call.arg(at))), -i32(call.arg(at + 1)));
      term.weight = call.arg(at + 2);
    }
  }
  return tests;
}

/** The upper halves of eight doubles, narrowed to 16 bits, which keeps their signs. */
function signsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return i16x8.narrow_i32x4_s(i32x4.shuffle(a, b, 1, 3, 5, 7), i32x4.shuffle(c, d, 1, 3, 5, 7));
}

/** The rows of the block at `first` that pass a test. The sum is taken from the margin, and the sign bit tells. */
function passing(test: Test, sizes: usize, first: i32): u32 {
  const size = cell(sizes, first);
  const margin = splat(MARGIN);
  let s0 = mul(margin, v128.load(size));
  let s1 = mul(margin, v128.load(size, 16));
  let s2 = mul(margin, v128.load(size, 32));
  let s3 = mul(margin, v128.load(size, 48));
  let s4 = mul(margin, v128.load(size, 64));
  let s5 = mul(margin, v128.load(size, 80));
  let s6 = mul(margin, v128.load(size, 96));
  let s7 = mul(margin, v128.load(size, 112));
  for (let address = test.terms, end = test.termsEnd; address < end; address += sizeof<v128>()) {
    const term = changetype<Term>(address);
    const weight = splat(term.weight);
    const x = cell(term.column, first);
    s0 = sub(s0, mul(weight, v128.load(x)));
    s1 = sub(s1, mul(weight, v128.load(x, 16)));
    s2 = sub(s2, mul(weight, v128.load(x, 32)));
    s3 = sub(s3, mul(weight, v128.load(x, 48)));
    s4 = sub(s4, mul(weight, v128.load(x, 64)));
    s5 = sub(s5, mul(weight, v128.load(x, 80)));
    s6 = sub(s6, mul(weight, v128.load(x, 96)));
    s7 = sub(s7, mul(weight, v128.load(x, 112)));
  }
  const early = inline.always(signsOf(s0, s1, s2, s3));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(early, inline.always(signsOf(s4, s5, s6, s7))));
}

/** Sends rows to a target. `out` holds the usual outcome for the block, or is missing, which it then stays. */
function send(rows: u32, target: i32, tests: usize, out: usize, usual: i32): void {
  if (target >= 0) testAt(tests, target).rows |= rows;
  else if (~target !== usual) {
    for (; rows !== 0; rows &= rows - 1) setFloat(out, ctz(rows), float(out, ctz(rows)) + (~target - usual));
  }
}

/** Gives rows one outcome, but leaves those missing whose size is. */
function fillOutcome(out: usize, sizes: usize, begin: i32, end: i32, outcome: f64): void {
  let row = begin;
  for (; row + 1 < end; row += 2) {
    const size = v128.load(cell(sizes, row));
    v128.store(cell(out, row), add(splat(outcome), sub(size, size)));
  }
  if (row < end) setFloat(out, row, outcome + 0 * float(sizes, row));
}

/**
 * Each row's outcome. The arguments are the number of tests, of which the last comes first, the usual outcome, and the
 * tests. The first input is the size of the values, and must be missing where a test would read a gap or another group.
 */
export function decide(call: Call): void {
  const count = i32(call.arg(0));
  const usual = i32(call.arg(1));
  const tests = readTests(call, count);
  const sizes = call.input(0);
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    fillOutcome(call.out, sizes, begin, end, usual);
    // Blocks are counted back from the end, so that none reads past it. The first one's surplus rows are masked.
    for (let first = begin - ((begin - end) & (BLOCK - 1)); first < end; first += BLOCK) {
      const out = cell(call.out, first);
      testAt(tests, count - 1).rows = 0xffff & (0xffff << max(begin - first, 0));
      for (let index = count - 1, lowest = index; index >= lowest; index--) {
        const test = testAt(tests, index);
        const rows = test.rows;
        if (rows === 0) continue;
        test.rows = 0;
        const passed = rows & inline.always(passing(test, sizes, first));
        const ifTrue = test.ifTrue;
        const ifFalse = test.ifFalse;
        inline.always(send(passed, ifTrue, tests, out, usual));
        inline.always(send(rows ^ passed, ifFalse, tests, out, usual));
        // As unsigned numbers, outcomes are above all tests.
        lowest = min<u32>(lowest, min<u32>(passed !== 0 ? ifTrue : -1, passed !== rows ? ifFalse : -1));
      }
    }
  }
}

@unmanaged
class Rescale {
  @inline ternary(steps: v128, step: v128, least: v128): v128 {
    return add(least, mul(steps, step));
  }
}

/** The value that is so many steps above the least. */
export function rescale(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Rescale>(out, a, b, c, count);
}
