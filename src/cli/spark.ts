import { Console } from 'node:console';
import type { Command } from 'commander';
import { QuantframeError } from '../errors/error.js';

/** Only the PySpark adapter runs this command. */
export const hidden = true;

/** `quantframe spark` */
export function define(command: Command): void {
  command.description('Plan and compute for the PySpark adapter, over standard input and output.').action(async () => {
    // What a user's function logs must not get among the answers.
    globalThis.console = new Console(process.stderr);
    const { converse } = await import('../spark/converse.js');
    try {
      await converse(command.parent?.version() as string);
    } catch (error) {
      const { code = '' } = error instanceof QuantframeError ? error : {};
      console.error(code ? `quantframe error ${code}: ${(error as Error).message}` : error);
      process.exit(1);
    }
  });
}
