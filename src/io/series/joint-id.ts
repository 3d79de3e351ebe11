import { jointCodes } from '../../data/codes.js';
import { Column } from '../../data/column.js';
import { STRING } from '../../data/data-type.js';
import { DictionaryBuilder } from '../../data/dictionary.js';
import { flatten } from '../../data/flatten.js';
import { cellTexts } from '../../data/format.js';
import { take } from '../../data/take.js';
import { finish } from '../../data/work.js';

/** A part that has the separator is quoted, so that different parts never make one id. */
function spelt(part: string): string {
  return /[/"]/.test(part) ? JSON.stringify(part) : part;
}

/** One id for each row of several columns, such as `ACME/EQ`. None may have a missing value. */
export function jointId(columns: readonly Column[]): Column {
  const chunks = columns.map(flatten);
  const { codes, count } = finish(jointCodes(chunks, columns[0].length));
  const positions = new Int32Array(count).fill(-1);
  const firsts: number[] = [];
  const values = codes.map((code, row) =>
    positions[code] < 0 ? (positions[code] = firsts.push(row) - 1) : positions[code],
  );
  const parts = chunks.map((chunk, i) => {
    const own = new Column(columns[i].type, [take(chunk, Int32Array.from(firsts))]);
    return cellTexts(own) as string[];
  });
  const ids = new DictionaryBuilder();
  for (let i = 0; i < firsts.length; i++) ids.add(parts.map((texts) => spelt(texts[i])).join('/'));
  return new Column(STRING, [{ values, dictionary: ids.strings }]);
}
