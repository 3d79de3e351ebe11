import { Column } from '../../data/column.js';
import { FLOAT } from '../../data/data-type.js';
import type { Format } from './format.js';
import { isMissingText } from './missing.js';
import { type Mark, parseNumber, parsePlain } from './number-text.js';

function hasMark(text: string): boolean {
  for (let i = 0; i < text.length; i++) if (text[i] === '.' || text[i] === ',') return true;
  return false;
}

/** Floats, with the given decimal mark or either. */
export function numberFormat(mark?: Mark): Format<Float64Array> {
  return {
    noun: 'a number',
    option: 'decimal',
    styles: mark ? [mark] : ['.', ','],
    read(cells, style) {
      const part = new Float64Array(cells.length);
      let telling = -1;
      const markCode = style.charCodeAt(0);
      for (let row = 0; row < cells.length; row++) {
        let value = parsePlain(cells[row], markCode);
        if (Number.isNaN(value) && !isMissingText(cells[row])) {
          value = parseNumber(cells[row], style as Mark);
          if (Number.isNaN(value)) return { misfit: row };
        }
        part[row] = value;
        if (telling < 0 && !Number.isNaN(value) && hasMark(cells[row])) telling = row;
      }
      return { part, telling };
    },
    assemble: (parts) =>
      new Column(
        FLOAT,
        parts.map((values) => ({ values })),
      ),
  };
}
