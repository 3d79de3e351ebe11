import { InvalidArgumentError } from 'commander';

/** Collects a flag that may be given several times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Collects names, given with commas between them or one at a time. A comma in a name has a backslash before it. */
export function nameList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(/(?<!\\),/).map((name) => name.replaceAll('\\,', ',').trim())];
}

/** Parses a whole number from `least` up. */
export function countFrom(least: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}
