import { DataFrame, Engine } from 'quantframe';
import { type Columns, type Contender, JOBS } from './jobs';

/** quantframe, on a number of threads. `history` keeps no results, so each run does all the work. */
export async function quantframe(columns: Columns, threads: number): Promise<Contender> {
  const engine = new Engine({ threads });
  await engine.frames.bind('prices', DataFrame.from(columns), { id: 'id', time: 'date' });
  return {
    attempt(job) {
      const run = () => engine.history(JOBS[job]);
      return { run, values: async () => (await run()).column('value').toArray() as Float64Array };
    },
    close: () => engine.close(),
  };
}
