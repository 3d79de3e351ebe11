// Takes rows through a list of tests, each of which leads to another or to an outcome: see src/plan/decision.ts.
// A test takes a batch of rows at a time, and passes over each block of eight of which none has reached it.
import { Call, cell } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { add, mul, splat, sub } from '../math/lanes';
import { reserve } from '../scratch';

const BATCH_ROWS = 512;
/** A set of a batch's rows has a bit for each row, and so a byte for each block. */
const SET_BYTES: usize = BATCH_ROWS / 8;
/** The sets of the rows that passed the last test, and that failed it. */
const PASSED = memory.data(BATCH_ROWS / 8, 64);
const FAILED = memory.data(BATCH_ROWS / 8, 64);

/** A multiple of a column that is read some rows back. */
@unmanaged
class Term {
  weight!: f64;
  /** The address of its value for row 0. */
  column!: usize;
}

/** Whether a sum of terms exceeds the margin. A target is the index of a lower test, or the complement of an outcome. */
@unmanaged
class Test {
  ifTrue!: i32;
  ifFalse!: i32;
  terms!: usize;
  termsEnd!: usize;
  /** The set of the rows that have reached it. */
  reached!: usize;
}

const TERM_BYTES: usize = 16;

function testAt(tests: usize, index: i32): Test {
  return changetype<Test>(tests + usize(index) * offsetof<Test>());
}

/** The tests that follow a call's first two arguments: two targets, a count, and each term's input, lag and weight. */
function readTests(call: Call, count: i32): usize {
  const tests = reserve(usize(count) * offsetof<Test>());
  const sets = reserve(usize(count) * SET_BYTES);
  memory.fill(sets, 0, usize(count) * SET_BYTES);
  for (let index = 0, at = 2; index < count; index++) {
    const test = testAt(tests, index);
    const bytes = usize(call.arg(at + 2)) * TERM_BYTES;
    test.ifTrue = i32(call.arg(at));
    test.ifFalse = i32(call.arg(at + 1));
    test.terms = reserve(bytes);
    test.termsEnd = test.terms + bytes;
    test.reached = sets + usize(index) * SET_BYTES;
    at += 3;
    for (let address = test.terms; address < test.termsEnd; address += TERM_BYTES, at += 3) {
      const term = changetype<Term>(address);
      term.column = cell(call.input(i32(call.arg(at))), -i32(call.arg(at + 1)));
      term.weight = call.arg(at + 2);
    }
  }
  return tests;
}

/** A bit for each block of which a set has some row. */
function blocksOf(set: usize): u64 {
  let empty: u64 = 0;
  for (let at: usize = 0; at < SET_BYTES; at += 16) {
    empty |= u64(i8x16.bitmask(i8x16.eq(v128.load(set + at), i8x16.splat(0)))) << at;
  }
  return ~empty;
}

/** The sign bits of eight doubles. Narrowing their upper halves keeps those. */
function signsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i16x8.bitmask(i16x8.narrow_i32x4_s(i32x4.shuffle(a, b, 1, 3, 5, 7), i32x4.shuffle(c, d, 1, 3, 5, 7)));
}

/** The sum of two terms for a pair of rows, which are `at` bytes past the addresses. */
function twoTerms(x: usize, weightOfX: v128, y: usize, weightOfY: v128, at: usize): v128 {
  return add(mul(weightOfX, v128.load(x + at)), mul(weightOfY, v128.load(y + at)));
}

/**
 * Runs a test on some blocks of the batch that starts at row `first`. A row passes if taking the sum from its margin
 * leaves less than nothing. Every test has two terms, and few have more, so those two are read ahead of the loop.
 */
function runTest(test: Test, blocks: u64, margins: usize, first: i32): void {
  const termOfX = changetype<Term>(test.terms);
  const termOfY = changetype<Term>(test.terms + TERM_BYTES);
  const x = cell(termOfX.column, first);
  const y = cell(termOfY.column, first);
  const p = splat(termOfX.weight);
  const q = splat(termOfY.weight);
  const further = test.terms + 2 * TERM_BYTES;
  const termsEnd = test.termsEnd;
  margins = cell(margins, first);
  do {
    const block = usize(ctz(blocks));
    const at = block << 6;
    blocks &= blocks - 1;
    let a = sub(v128.load(margins + at), inline.always(twoTerms(x + at, p, y + at, q, 0)));
    let b = sub(v128.load(margins + at, 16), inline.always(twoTerms(x + at, p, y + at, q, 16)));
    let c = sub(v128.load(margins + at, 32), inline.always(twoTerms(x + at, p, y + at, q, 32)));
    let d = sub(v128.load(margins + at, 48), inline.always(twoTerms(x + at, p, y + at, q, 48)));
    for (let address = further; address < termsEnd; address += TERM_BYTES) {
      const term = changetype<Term>(address);
      const weight = splat(term.weight);
      const z = cell(term.column, first) + at;
      a = sub(a, mul(weight, v128.load(z)));
      b = sub(b, mul(weight, v128.load(z, 16)));
      c = sub(c, mul(weight, v128.load(z, 32)));
      d = sub(d, mul(weight, v128.load(z, 48)));
    }
    store<u8>(PASSED + block, inline.always(signsOf(a, b, c, d)));
  } while (blocks !== 0);
}

/** Gives the rows of a set an outcome. `out` has the usual one for each row, or is missing, which it then stays. */
function settle(set: usize, out: usize, change: f64): void {
  for (const end = set + SET_BYTES; set < end; set += 8, out = cell(out, 64)) {
    for (let rows = load<u64>(set); rows !== 0; rows &= rows - 1) {
      setFloat(out, i32(ctz(rows)), float(out, i32(ctz(rows))) + change);
    }
  }
}

/** Sends the rows of a set on to a target. */
function send(set: usize, target: i32, tests: usize, out: usize, usual: i32): void {
  if (target >= 0) {
    const reached = testAt(tests, target).reached;
    for (let at: usize = 0; at < SET_BYTES; at += 16) {
      v128.store(reached + at, v128.or(v128.load(reached + at), v128.load(set + at)));
    }
  } else if (~target !== usual) settle(set, out, ~target - usual);
}

/** Empties the set of the rows that have just been tested into PASSED and FAILED. */
function partition(reached: usize): void {
  for (let at: usize = 0; at < SET_BYTES; at += 16) {
    const rows = v128.load(reached + at);
    const passed = v128.load(PASSED + at);
    v128.store(PASSED + at, v128.and(rows, passed));
    v128.store(FAILED + at, v128.andnot(rows, passed));
    v128.store(reached + at, i8x16.splat(0));
  }
}

/** Gives the usual outcome to those of a batch's rows that have a margin, and puts them all in a set. */
function startBatch(out: usize, margins: usize, rows: i32, usual: i32, set: usize): void {
  const outcome = splat(usual);
  let row = 0;
  for (; row + 4 <= rows; row += 4) {
    const a = v128.load(cell(margins, row));
    const b = v128.load(cell(margins, row), 16);
    v128.store(cell(out, row), add(outcome, sub(a, a)));
    v128.store(cell(out, row), add(outcome, sub(b, b)), 16);
  }
  for (; row < rows; row++) setFloat(out, row, usual + 0 * float(margins, row));
  for (; rows > 0; rows -= 64, set += 8) store<u64>(set, u64.MAX_VALUE >> max(64 - rows, 0));
}

/**
 * Each row's outcome. The arguments are the number of tests, of which the last comes first, the usual outcome, and the
 * tests. The first input is each row's margin, and must be missing where a test would read a gap or another group.
 */
export function decide(call: Call): void {
  const count = i32(call.arg(0));
  const usual = i32(call.arg(1));
  const tests = readTests(call, count);
  const margins = call.input(0);
  for (let group = 0; group < call.groups; group++) {
    for (let first = call.begin(group), end = call.end(group); first < end; first += BATCH_ROWS) {
      const out = cell(call.out, first);
      const rows = min(end - first, BATCH_ROWS);
      startBatch(out, cell(margins, first), rows, usual, testAt(tests, count - 1).reached);
      for (let index = count - 1; index >= 0; index--) {
        const test = testAt(tests, index);
        const reached = test.reached;
        const blocks = blocksOf(reached);
        if (blocks === 0) continue;
        runTest(test, blocks, margins, first);
        partition(reached);
        send(PASSED, test.ifTrue, tests, out, usual);
        send(FAILED, test.ifFalse, tests, out, usual);
      }
    }
  }
}
