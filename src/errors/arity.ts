/** A call's arguments, without the index and the array that `names.map(sum)` passes after each name. */
export function ownArguments(args: readonly unknown[]): readonly unknown[] {
  const [item, index, array] = args;
  const isCallback = args.length === 3 && typeof index === 'number' && Array.isArray(array) && index in array;
  return isCallback && Object.is(array[index], item) ? [item] : args;
}
