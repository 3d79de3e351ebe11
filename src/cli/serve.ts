import { type Command, Option } from 'commander';
import { Engine } from '../api/engine/engine.js';
import type { SeriesOptions } from '../io/series/options.js';
import type { ServerOptions } from '../server/options.js';
import { describeFailure } from './failure.js';
import { countFrom, repeated } from './flags.js';
import { bindFunctionFiles } from './function-file.js';
import { parseDerived } from './query/formula-list.js';
import { addReadingFlags, readingOptions } from './reading-flags.js';

interface ServeFlags extends SeriesOptions, Pick<ServerOptions, 'port' | 'host' | 'data' | 'log' | 'threads'> {
  readonly config?: string;
  readonly name: string;
  readonly let?: string[];
  readonly functions?: string[];
  readonly allowOrigin?: string[];
  readonly allowHost?: string[];
}

const MORE = `
Environment:
  QUANTFRAME_TOKEN        what requests must bear; needed off loopback
  QUANTFRAME_WRITE_TOKEN  what writes must bear; they also need --data

Examples:
  quantframe serve prices/*.csv
  curl http://127.0.0.1:8420/query -d '{"formula": "DECILE(RSI(Close, 14))"}'

  quantframe serve --config quantframe.json`;

/** Flags and the environment come before the config file. */
async function optionsOf(files: readonly string[], flags: ServeFlags): Promise<ServerOptions> {
  const { readConfig } = await import('../server/config/read.js');
  const config = flags.config === undefined ? {} : await readConfig(flags.config);
  const { port, host, data, log, threads = config.threads, allowOrigin: origins, allowHost: hosts } = flags;
  const { QUANTFRAME_TOKEN: token, QUANTFRAME_WRITE_TOKEN: writeToken } = process.env;
  const given = Object.entries({ port, host, data, log, origins, hosts, token, writeToken });
  const engine = new Engine({ threads });
  await bindFunctionFiles(engine.functions, flags.functions);
  const own = files.length > 0 && {
    [flags.name]: { files, read: readingOptions(flags), derived: parseDerived(flags.let) },
  };
  return {
    ...config,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined && value !== '')),
    engine,
    datasets: { ...config.datasets, ...own },
  };
}

/** Defines `quantframe serve`. */
export function define(command: Command): void {
  command
    .summary('answer formulas over HTTP')
    .description('Keeps data in memory and answers formulas over HTTP. Prints its URL once it is ready.')
    .argument('[files...]', 'CSV, Arrow or Parquet files, or folders of them')
    .option('--config <file>', 'a JSON file of datasets, connectors, functions, processors and limits')
    .option('--port <number>', 'the port, or 0 for any free one (default: 8420)', countFrom(0))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--data <folder>', 'where to keep writes and checkpoints')
    .option('--name <name>', 'what to call the frame of the files', 'prices')
    .option('--let <definition>', "a derived column: 'Price = `Adj Close`'", repeated)
    .option('--functions <file>', 'your own functions, one definition a line', repeated)
    .option('--allow-origin <origin>', 'let pages from this origin call the server', repeated)
    .option('--allow-host <name>', 'answer requests for this host name', repeated)
    .option('--threads <count>', 'how many to use (default: one for each core)', countFrom(1))
    .addOption(new Option('--log <what>', 'what to log (default: requests)').choices(['requests', 'events', 'off']));
  addReadingFlags(command)
    .addHelpText('after', MORE)
    .action(async (files: string[], flags: ServeFlags) => {
      if (files.length === 0 && flags.config === undefined)
        command.error('error: name the files to serve, or --config.');
      const { serve } = await import('../server/serve.js');
      const server = await serve(await optionsOf(files, flags));
      const stop = (): void => {
        // A second signal then ends the process at once.
        process.off('SIGINT', stop).off('SIGTERM', stop);
        server.close().then(
          () => process.exit(0),
          (error) => process.stderr.write(describeFailure(error), () => process.exit(1)),
        );
      };
      process.on('SIGINT', stop).on('SIGTERM', stop);
      process.stdout.write(`${server.url}\n`);
    });
}
