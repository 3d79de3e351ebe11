import { accessSync, constants, realpathSync, rmSync, type Stats, statSync } from 'node:fs';
import { open, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { QuantframeError } from '../../errors/error.js';

/** Output, a piece at a time. */
export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** A name for something that the shell has opened, which may be a file that others write to as well. */
const DESCRIPTOR = /^\/(dev\/(std|fd\/)|proc\/)/;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function unwritable(path: string, cause: unknown): unknown {
  if (!(cause instanceof Error && 'syscall' in cause)) return cause;
  const reason = /: ([^,]+)/.exec(cause.message)?.[1] ?? cause.message;
  return new QuantframeError('UNWRITABLE_FILE', `Cannot write ${path}: ${reason}.`, { cause });
}

const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

/** Refuses, before any work, a file that cannot be written or that is one of the inputs. */
export function checkDestination(path: string, listInputs: () => readonly string[]): void {
  try {
    const old = statOf(path);
    accessSync(old ? path : dirname(path), constants.W_OK);
    if (old?.isDirectory()) throw new QuantframeError('UNWRITABLE_FILE', `Cannot write ${path}: it is a folder.`);
    const inputs = old?.isFile() ? listInputs().map(statOf) : [];
    if (!inputs.some((input) => input && input.ino === old?.ino && input.dev === old.dev)) return;
    throw new QuantframeError('UNWRITABLE_FILE', `${path} is one of the inputs. Write the result somewhere else.`);
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Writes beside the file and then renames, so that a failure or an interrupt leaves the old file as it was. */
async function replaceFile(path: string, mode: number | undefined, pieces: Pieces): Promise<void> {
  const draft = join(dirname(path), `.${basename(path).slice(0, 50)}.${Math.random().toString(36).slice(2)}.tmp`);
  const interrupted = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  const file = await open(draft, 'wx', mode);
  for (const signal of SIGNALS) process.once(signal, interrupted);
  try {
    if (mode !== undefined) await file.chmod(mode);
    await writeFile(file, pieces);
    await file.sync();
    await file.close();
    await rename(draft, path);
  } finally {
    await file.close();
    rmSync(draft, { force: true });
    for (const signal of SIGNALS) process.off(signal, interrupted);
  }
}

/** Writes to a file, or to standard output if there is no path. */
export async function writeTo(path: string | undefined, pieces: Pieces): Promise<void> {
  if (path === undefined) {
    // The next piece may be in the same memory, so each must have gone first.
    for await (const piece of pieces) await new Promise((resolve) => process.stdout.write(piece, resolve));
    return;
  }
  try {
    const old = statOf(path);
    // A device or a named pipe is written to, never replaced. A link stays, and its target changes.
    if (old && (!old.isFile() || DESCRIPTOR.test(path))) await writeFile(path, pieces, { flag: 'a' });
    else await replaceFile(old ? realpathSync(path) : path, old && old.mode & 0o777, pieces);
  } catch (error) {
    throw unwritable(path, error);
  }
}
