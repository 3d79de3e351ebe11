import * as quantframe from 'quantframe';
import { readCsv, readParquet, toParquet } from 'quantframe/io';
import { mainJob } from './job.js';

/** Reads text, writes and reads Parquet, sorts, and runs the main job. */
export async function tasks() {
  const written = await toParquet(await (await readCsv('id,x\nb,3\né,1\n')).collect());
  const sorted = (await readParquet(written)).filter("rlike(id, '^.$')").orderBy('x');
  return `${(await sorted.head()).map(({ id }) => id).join('')} ${await mainJob(quantframe)}`;
}
