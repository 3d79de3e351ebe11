import { reserve } from '../scratch';

/** The address of element `index` in an array of f64. */
export function cell(array: usize, index: i32): usize {
  return array + (usize(index) << 3);
}

/** The address of element `index` in an array of i32. */
export function slot(array: usize, index: i32): usize {
  return array + (usize(index) << 2);
}

/** Writes `value` to the rows from `begin` up to `end`. */
export function fillRows(array: usize, begin: i32, end: i32, value: f64): void {
  let row = begin;
  for (; row + 1 < end; row += 2) v128.store(cell(array, row), f64x2.splat(value));
  if (row < end) store<f64>(cell(array, row), value);
}

/** What a row with a missing or infinite input does: see GapPolicy in src/expr/window-spec.ts. @host */
export enum Gaps {
  Skip,
  Keep,
  Restart,
  Omit,
}

/** How far a window has come along a series that arrives a row at a time: see kernels/stream.ts. @host */
@unmanaged
export class Running {
  /** The totals of a summary's terms since its pivot, and the rows that they cover: see slide.ts. */
  s0!: f64;
  s1!: f64;
  s2!: f64;
  s3!: f64;
  s4!: f64;
  sincePivot!: i32;
  /** Room for the summaries of the pivot's suffixes, which keeps them until the next pivot. */
  suffixes!: usize;
  /** How many values the window has, and where in its ring the next one goes. */
  held!: i32;
  next!: i32;
}

/**
 * What a time-series or cross-sectional kernel is given: columns, cut into groups. A group is one id's rows in time
 * order, or one time's rows in id order.
 * @host
 */
@unmanaged
export class Call {
  out!: usize;
  /** The addresses of `arity` columns, none of which is `out`. */
  inputs!: usize;
  arity!: i32;
  /** For each group, its first row and the row after its last. */
  begins!: usize;
  ends!: usize;
  groups!: i32;
  /** The kernel's numeric arguments. */
  args!: usize;
  /** The first group's state, all zeros before its first row. 0 if every group is whole and nothing is to be kept. */
  state!: usize;
  /** Bytes from one group's state to the next. */
  stride!: usize;
  /** How many consecutive values make one result, for a kernel that keeps no state of its own. Otherwise 0. */
  window!: i32;
  /** A column whose values divide each group further, or 0. */
  keys!: usize;
  /** For a recurrence, the rows after which it has most likely forgotten how it started. 0 if it never does. */
  burnIn!: i32;
  gaps!: Gaps;
  /** 1 if the inputs are followed by a mask: a column whose gaps are rows that the kernel must not see at all. */
  masked!: i32;
  /** How many keys follow the inputs and the mask. A series starts afresh where one changes: see resets.ts. */
  resets!: i32;
  /** The doubles of state that each group has. */
  stateSize!: i32;
  /** The pass over the call that is still to come, or 0. */
  nextPass!: i32;
  /** For a window by duration, its nanoseconds. `window` is then the rows that its state has room for. Otherwise -1. */
  duration!: f64;
  /** With frames, the fewest values that give a result. */
  minPeriods!: i32;
  /** For each row, where its frame starts and ends in the inputs: see frames.ts. 0 if that is the last `window` rows. */
  frameStarts!: usize;
  frameEnds!: usize;
  /**
   * 0, or the address of a `Running`. Then the one group is the newest window of a stream, and only its last row needs a
   * result. For a stream's recurrence it is the machine.
   */
  running!: usize;
  /** 1 if each group is at most one window, and only its last row needs a result: see `withNewestWindows`. */
  newestOnly!: i32;
  /**
   * For a recurrence, which of its states are wanted: a count, and the address of as many indexes. The first goes to
   * `out`, and the others to columns that the kernel reserves, and lists at `spares`.
   */
  resultCount!: i32;
  results!: usize;
  spares!: usize;
  /** The call that this one is a rearranged copy of, or 0. */
  parent!: usize;
  /** For each row, its row in the parent. 0 if they are not mapped one by one. */
  origins!: usize;

  @inline input(index: i32): usize {
    return load<usize>(slot(this.inputs, index));
  }

  @inline begin(group: i32): i32 {
    return load<i32>(slot(this.begins, group));
  }

  @inline end(group: i32): i32 {
    return load<i32>(slot(this.ends, group));
  }

  @inline arg(index: i32): f64 {
    return load<f64>(cell(this.args, index));
  }

  @inline frameStart(row: i32): i32 {
    return this.frameEnds === 0 ? row + 1 - this.window : load<i32>(slot(this.frameStarts, row));
  }

  @inline frameEnd(row: i32): i32 {
    return this.frameEnds === 0 ? row + 1 : load<i32>(slot(this.frameEnds, row));
  }

  /** The column for the `index`th of the `results`. */
  @inline resultColumn(index: i32): usize {
    return index === 0 ? this.out : load<usize>(slot(this.spares, index));
  }

  @inline stateOf(group: i32): usize {
    return this.state + usize(group) * this.stride;
  }

  /** Gives each group a zeroed state of so many doubles, unless the host keeps one. */
  ensureState(words: i32): void {
    if (this.state !== 0) return;
    this.stride = cell(0, words);
    this.state = reserve(this.stride * this.groups);
    memory.fill(this.state, 0, this.stride * this.groups);
  }

  /** An upper bound on the rows of all groups. */
  @inline rows(): i32 {
    return this.groups > 0 ? this.end(this.groups - 1) : 0;
  }

  /** The rows of the largest group. */
  longest(): i32 {
    let most = 0;
    for (let group = 0; group < this.groups; group++) most = max(most, this.end(group) - this.begin(group));
    return most;
  }

  /** Whether its series go on from a state by at most one row each, as in a stream or a live bar. */
  @inline hasSingleRows(): bool {
    return this.state !== 0 && this.rows() <= this.groups && (this.groups === 1 || this.longest() <= 1);
  }

  @inline setGroup(group: i32, begin: i32, end: i32): void {
    store<i32>(slot(this.begins, group), begin);
    store<i32>(slot(this.ends, group), end);
  }

  /** The same call, with room for other bounds of up to `groups` groups. */
  regrouped(groups: i32): Call {
    const copy = changetype<Call>(reserve(offsetof<Call>()));
    memory.copy(changetype<usize>(copy), changetype<usize>(this), offsetof<Call>());
    copy.begins = reserve(slot(0, groups));
    copy.ends = reserve(slot(0, groups));
    return copy;
  }

  /** The same call with a copy of its bounds, for a kernel that moves each group's beginning on as its rows are done. */
  withOwnBounds(): Call {
    const copy = this.regrouped(this.groups);
    for (let group = 0; group < this.groups; group++) copy.setGroup(group, this.begin(group), this.end(group));
    return copy;
  }

  /** A child call over the same columns, which writes its results in place. */
  view(groups: i32): Call {
    const copy = this.regrouped(groups);
    copy.parent = changetype<usize>(this);
    copy.origins = 0;
    return copy;
  }

  /** A child call with columns of its own, whose results `leave` carries back. */
  child(groups: i32, rows: i32): Call {
    const copy = this.view(groups);
    copy.out = reserve(cell(0, rows));
    copy.inputs = reserve(slot(0, this.arity));
    for (let i = 0; i < this.arity; i++) store<usize>(slot(copy.inputs, i), reserve(cell(0, rows)));
    return copy;
  }
}
