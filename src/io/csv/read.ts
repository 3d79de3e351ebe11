import { DataFrame } from '../../api/frame/data-frame.js';
import { isTemporal } from '../../data/data-type.js';
import { checkArity } from '../../errors/arity.js';
import { checkOptions } from '../../errors/options.js';
import { FILES } from '../input/file-names.js';
import { type Input, openInput } from '../input/input.js';
import { columnNamed } from '../series/file-table.js';
import { findNamedId, idColumnsNamed, sharedIdName, withIds } from '../series/id-column.js';
import { readFiles } from '../series/read-files.js';
import { stack } from '../series/stack.js';
import { CSV_OPTIONS, type CsvOptions } from './options.js';

/**
 * Reads CSV as vendors and spreadsheets write it, and JSON rows and Excel sheets in the same way. A list or a folder gives the rows of its files in turn, and those
 * without a column of ids get one that holds the file's name. A bad cell is an error once its column is used.
 */
export async function readCsv(input: Input | readonly Input[], options: CsvOptions = {}): Promise<DataFrame> {
  checkArity('readCsv', arguments, 2);
  checkOptions('readCsv', options, CSV_OPTIONS);
  const { sources, several } = openInput(input, FILES.csv);
  const files = await readFiles(sources, options);
  for (const file of files) {
    if (options.id) idColumnsNamed(file, options.id);
    if (options.time) columnNamed(file, options.time);
    // A file's only times are always used, so a fault in them need not wait.
    const times = [...file.table.columns.values()].filter(({ type }) => isTemporal(type));
    if (times.length === 1) void times[0].chunks;
  }
  if (!several) return DataFrame.from(files[0].table);
  const ids = files.map((file) => (options.id === undefined ? findNamedId(file) : idColumnsNamed(file, options.id)[0]));
  const name = sharedIdName(files, ids);
  return DataFrame.from(stack(files.map((file, i) => withIds(file, i, ids[i], name))));
}
