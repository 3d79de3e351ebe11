import { Column } from '../../data/column.js';
import { type DataType, type Field, FLOAT } from '../../data/data-type.js';
import { QuantframeError } from '../../errors/error.js';

/** Sound data that no column can hold. The message says what it is, to follow "Column x holds". */
export class Unrepresentable extends Error {}

/** The declared type of a column that cannot be read. A formula accepts it, and so gets as far as the real reason. */
export const PLACEHOLDER_TYPE: DataType = FLOAT;

/** Names the input in what a format's library threw. Our own errors already say enough. */
export function damaged(name: string, format: string, cause: unknown): QuantframeError {
  if (cause instanceof QuantframeError) return cause;
  if (cause instanceof WebAssembly.CompileError) {
    const problem = `${name} is compressed, and this host does not compile the WebAssembly that decompresses it.`;
    return new QuantframeError('NO_WEBASSEMBLY', problem, { cause });
  }
  const reason = (cause instanceof Error ? cause.message : String(cause)).replace(/\.$/, '');
  return new QuantframeError('BAD_FILE', `${name} is not ${format}, or is damaged or cut short: ${reason}.`, { cause });
}

/** A column that cannot be represented. The error waits until it is used. */
export function unreadableColumn({ name, type }: Field, rows: number, { message }: Unrepresentable): Column {
  const problem = `Column ${name} holds ${message}, which cannot be read. Leave it out, or convert it first.`;
  return Column.unreadable(type, rows, new QuantframeError('UNSUPPORTED_TYPE', problem));
}

/** Refuses a schema in which a name could mean either of two columns, and gives the way to find a column by name. */
export function checkNames(input: string, schema: readonly Field[]): (name: string) => number {
  const indexes = new Map<string, number>();
  for (const { name } of schema) {
    if (indexes.has(name)) throw new QuantframeError('DUPLICATE_COLUMN', `${input} has two columns named ${name}.`);
    indexes.set(name, indexes.size);
  }
  return (name) => indexes.get(name) ?? -1;
}
