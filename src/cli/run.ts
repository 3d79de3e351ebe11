import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { describeFailure } from './failure.js';

/** A command's file. `define` gets the command, already named, and gives it its arguments and its action. */
export interface CommandModule {
  /** Whether help leaves it out. */
  readonly hidden?: boolean;
  define(command: Command): void;
}

const EXAMPLES = `
Examples:
  quantframe query 'DECILE(RSI(Close, 14))' prices/
  quantframe functions rsi
  quantframe help query`;

const FAILED = 1;
const MISUSED = 2;

/** Runs the command that the arguments name, and sets the exit code. */
export async function run(commands: Readonly<Record<string, () => Promise<CommandModule>>>): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` closes the pipe once it has what it wants.
    if (error.code !== 'EPIPE') process.stderr.write(describeFailure(error));
    process.exit(error.code === 'EPIPE' ? 0 : FAILED);
  });
  process.stderr.on('error', () => {});
  try {
    const { version } = JSON.parse(readFileSync(new URL(import.meta.resolve('quantframe/package.json')), 'utf8'));
    const program = new Command('quantframe')
      .description('Formulas over many time series.')
      .version(version)
      .addHelpText('after', EXAMPLES)
      .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'quantframe:')) })
      .exitOverride();
    const names = Object.hasOwn(commands, process.argv[2]) ? [process.argv[2]] : Object.keys(commands);
    for (const name of names) {
      const { define, hidden } = await commands[name]();
      define(program.command(name, { hidden }));
    }
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : MISUSED;
    // Exiting here also lets go of a standard input that is still open.
    else process.stderr.write(describeFailure(error), () => process.exit(FAILED));
  }
}
