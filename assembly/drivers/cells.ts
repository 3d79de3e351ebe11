// Elements of arrays in scratch memory, so that a kernel reads as it would with indexes.
import { cell, slot } from './call';

export function float(array: usize, index: i32): f64 {
  return load<f64>(cell(array, index));
}

export function setFloat(array: usize, index: i32, value: f64): void {
  store<f64>(cell(array, index), value);
}

export function integer(array: usize, index: i32): i32 {
  return load<i32>(slot(array, index));
}

export function setInteger(array: usize, index: i32, value: i32): void {
  store<i32>(slot(array, index), value);
}

/** The position after the last peer of the row at `at`, given a byte for each row that is 1 where peers begin. */
export function endOfPeers(edges: usize, at: i32): i32 {
  while (!load<bool>(edges + ++at)) {}
  return at;
}
