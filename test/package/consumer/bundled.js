import * as quantframe from 'quantframe';
import { sma } from 'quantframe/arrays';
import { fromArrow, readCsv, readParquet, toArrowIpc, toParquet } from 'quantframe/io';
import { report } from './report.js';

report(quantframe, async () => {
  const fromCsv = await (await readCsv('id,x\na,1\nb,3\n')).collect();
  const fromParquet = await (await readParquet(await toParquet(fromCsv))).collect();
  const table = await fromArrow(toArrowIpc(fromParquet)).collect();
  return sma(table.column('x').toArray(), 2)[1];
});
