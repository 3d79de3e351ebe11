import { findName, isCodeName, isTimeName, sameName } from '../input/names.js';
import type { SeriesOptions } from './options.js';

/** Tells which of a file's columns are needed even if they hold numbers. */
export function neededColumns(
  names: readonly string[],
  { uses, wide, id, time }: SeriesOptions,
): (name: string) => boolean {
  // A file that lacks a column may be wide, or the name may be a slip for one of the others.
  if (!uses || wide || uses.some((name) => !findName(name, names))) return () => true;
  const wanted = [...uses, id, time].filter((name) => typeof name === 'string');
  return (name) => isCodeName(name) || isTimeName(name) || wanted.some((other) => sameName(other, name));
}
