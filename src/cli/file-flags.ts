// What the commands that turn files into a table have in common.
import { type Command, Option } from 'commander';
import { type Input, openInput } from '../io/input/input.js';
import { FORMATS, formatOfPath, type OutputFormat } from './output/formats.js';

/** How a result is written, and where if not to standard output. */
export interface Destination {
  readonly format: OutputFormat;
  readonly out?: string;
}

/** Adds `--format` and `--out`. */
export function addOutputFlags(command: Command): Command {
  return command
    .addOption(new Option('--format <name>', "by default a table, or what --out's extension says").choices(FORMATS))
    .option('--out <file>', 'write to a file, which is replaced only on success');
}

/** What those flags ask for. */
export function destinationOf(command: Command, flags: Partial<Destination>): Destination {
  const out = flags.out === '-' || flags.out === '/dev/stdout' ? undefined : flags.out;
  const format = flags.format ?? (out === undefined ? 'table' : formatOfPath(out));
  if (!format) return command.error(`error: the name ${out} does not tell the format. Add --format.`);
  if ((format === 'arrow' || format === 'parquet') && out === undefined && process.stdout.isTTY) {
    command.error(`error: ${format} is not for a terminal. Add --out FILE, or pipe it to a program.`);
  }
  return { format, out };
}

/** The files that were named, or else `-` for standard input. */
export function filesOrStdin(command: Command, files: string[]): string[] {
  if (files.length === 0 && process.stdin.isTTY) command.error('error: name the files to read, or pipe one in.');
  return files.length > 0 ? files : ['-'];
}

/** The input that an argument names. */
export function inputOf(path: string): Input {
  return path === '-' ? { data: process.stdin, name: 'stdin' } : { path };
}

/** The paths of the files that arguments name, with those in a folder whose names match. */
export function pathsUnder(paths: readonly string[], names: RegExp): string[] {
  return paths
    .filter((path) => path !== '-')
    .flatMap((path) => openInput({ path }, names).sources.map(({ name = path }) => name));
}
