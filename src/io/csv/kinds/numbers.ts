import { meaningsOf } from './cell-text.js';
import { type CsvCells, type Format, firstCell, type Reading } from './format.js';
import { isMissingText } from './missing.js';
import { type Mark, parseNumber } from './number-text.js';

/** The value of a cell, NaN if it is missing, or undefined if it is no number. */
function numberIn(text: string, mark: Mark): number | undefined {
  if (isMissingText(text)) return Number.NaN;
  const value = parseNumber(text, mark);
  return Number.isNaN(value) ? undefined : value;
}

/** Floats. The style is their decimal mark. */
export function readNumbers(cells: CsvCells, style: string, { styles }: Format): Reading<Float64Array> {
  const { values, others, firstMarked } = cells.plainNumbers(style as Mark);
  let marked = firstMarked;
  if (others.length > 0) {
    const distinct = cells.at(others).distinct();
    const { codes, texts } = distinct;
    const numbers = meaningsOf(texts, cells.missing, `number ${style}`, ({ text }) => numberIn(text, style as Mark));
    const misfit = firstCell(distinct, numbers.indexOf(undefined));
    if (misfit) return { style, misfit: { ...misfit, row: others[misfit.row] } };
    for (let i = 0; i < others.length; i++) values[others[i]] = numbers[codes[i]] as number;
    const spelt = firstCell(
      distinct,
      texts.findIndex(({ text }, code) => !Number.isNaN(numbers[code]) && /[.,]/.test(text)),
    );
    if (spelt && (marked < 0 || others[spelt.row] < marked)) marked = others[spelt.row];
  }
  return {
    style,
    part: values,
    telling:
      marked < 0 || styles.length < 2 ? undefined : { row: marked, text: cells.at([marked]).distinct().texts[0].text },
  };
}
