import { QuantframeError } from '../../errors/error.js';
import type { CsvOptions } from '../csv/options.js';
import { type ByteSource, labelOf, readAll } from '../input/source.js';
import { linesOf } from './as-csv.js';
import { chooseTable } from './choose-table.js';

/** A workbook is unpacked and parsed whole, into many times its size. */
const MOST_BYTES = 1 << 26;
/** The day of a cell that has only a time of day. */
const DAY_ZERO = '1899-12-30';

/** A date, a time of day, or both. A workbook holds them as fractions of days, which the library rounds down. */
function timeText(cell: Date): string {
  const time = new Date(cell.getTime() + (cell.getUTCMilliseconds() === 999 ? 1 : 0));
  if (Number.isNaN(time.getTime())) return 'not a date';
  const [day, clock] = time.toISOString().slice(0, -1).split('T');
  return day === DAY_ZERO ? clock : clock === '00:00:00.000' ? day : `${day} ${clock}`;
}

/** One sheet of an Excel workbook as CSV with a line for each row, with the options that say how that is written. */
export async function workbookAsCsv(source: ByteSource, options: CsvOptions): Promise<[ByteSource, CsvOptions]> {
  const bytes = (source.size ?? 0) > MOST_BYTES ? undefined : await readAll(source);
  if (!bytes || bytes.length > MOST_BYTES) {
    throw new QuantframeError(
      'TOO_LARGE',
      `${labelOf(source)} is a workbook of more than ${MOST_BYTES >> 20} MB. Save it as CSV.`,
    );
  }
  const { default: readWorkbook } = await import('read-excel-file/universal');
  const sheets = await readWorkbook(new Uint8Array(bytes).buffer).catch((cause) => {
    const problem = `is a zip archive that cannot be read as an Excel workbook (${String(cause?.message).slice(0, 200)}).`;
    throw new QuantframeError('UNREADABLE_FILE', `${labelOf(source)} ${problem} Save it as .xlsx or CSV.`, { cause });
  });
  const filled = new Map(sheets.filter(({ data }) => data.length > 0).map(({ sheet, data }) => [sheet, data]));
  const rows = chooseTable(source, filled, 'sheets with data', options.table);
  const chunks = () =>
    linesOf(rows.length, (row) => rows[row].map((cell) => (cell instanceof Date ? timeText(cell) : cell)));
  return [
    { name: source.name, chunks, firstRowLine: 1 },
    { delimiter: ',', encoding: undefined },
  ];
}
