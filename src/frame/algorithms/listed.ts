import { isMissing } from '../../column/chunk.js';
import type { Column } from '../../column/column.js';
import { BOOLEAN } from '../../column/data-type.js';
import { fromNumbers } from '../../column/numbers.js';
import type { Work } from '../../column/work.js';
import { mapSlices } from './columns.js';
import { matchKeys } from './match.js';

/** Whether each cell is one of `cells`. */
export function* areListed(column: Column, cells: Column, listsNull: boolean): Work<Column> {
  // As in SQL, a value that is not listed might still be the one that is missing from the list.
  const unlisted = listsNull ? Number.NaN : 0;
  const { codes, counts } = yield* matchKeys([column], [cells]);
  return yield* mapSlices(column, BOOLEAN, (chunk, offset) => {
    const numbers = new Float64Array(chunk.values.length);
    for (let row = 0; row < numbers.length; row++) {
      numbers[row] = counts[codes[offset + row]] > 0 ? 1 : isMissing(chunk, row) ? Number.NaN : unlisted;
    }
    return fromNumbers(BOOLEAN, numbers);
  });
}
