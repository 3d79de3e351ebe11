import { QuantframeError } from '../errors/error.js';
import type { FunctionRegistry } from '../expr/registry.js';
import { openInput } from '../io/input/input.js';
import { lineError } from '../io/input/messages.js';
import { readAll } from '../io/input/source.js';

/** The names of the files of functions in a folder. */
export const FUNCTION_FILES = /\.qf$/i;

interface Entry {
  text: string;
  readonly line: number;
  readonly description?: string;
}

/** Definitions begin at the margin. A line that cannot begin one continues the one before. */
function entriesOf(text: string): Entry[] {
  const entries: Entry[] = [];
  let comments: string[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const comment = /^\s*#\s*(.*)/.exec(line)?.[1];
    if (comment !== undefined) comments.push(comment.trim());
    else {
      const last = entries.at(-1);
      const begins = /^[\p{L}_]|^\s+[\p{L}_]\w*\s*\([^()]*\)\s*=(?!=)/u.test(line);
      if (last && !begins) last.text += `\n${line}`;
      else if (line.trim()) entries.push({ text: line, line: index + 1, description: comments.join(' ') || undefined });
      comments = [];
    }
  }
  return entries;
}

/** Binds the functions of text files, in which the comment above a definition describes it. */
export async function bindFunctionFiles(registry: FunctionRegistry, paths: readonly string[] = []): Promise<void> {
  for (const source of paths.flatMap((path) => openInput({ path }, FUNCTION_FILES).sources)) {
    const content = new TextDecoder().decode(await readAll(source));
    if (/[\0\ufffd]/.test(content)) throw new QuantframeError('BAD_ENCODING', `${source.name} is not UTF-8 text.`);
    for (const { text, line, description } of entriesOf(content)) {
      try {
        registry.bind(text.trim().replace(/;$/, ''), { description });
      } catch (error) {
        throw error instanceof QuantframeError ? lineError(error.code, source, line, error.message) : error;
      }
    }
  }
}
