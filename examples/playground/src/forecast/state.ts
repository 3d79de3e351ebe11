import { linked, linkedChoice } from '../link';
import { linkedService } from '../service-level';
import { wholeNumbers } from '../slider';
import { MOST_WEEKS } from './means';
import { PRESETS } from './presets';
import { SEPARATORS, type Settings } from './settings';

const VIEW = 'forecasts';
const separators = Object.keys(SEPARATORS) as Settings['separator'][];

export const text = linked('means', PRESETS.Promotions, VIEW);
export const separator = linkedChoice('separator', separators, '', VIEW);
export const decimal = linkedChoice<Settings['decimal']>('decimal', ['.', ','], '', VIEW);
export const column = linked('column', '', VIEW);
export const cumulative = linkedChoice('total', [true, false], false, VIEW);
export const service = linkedService(VIEW);
export const week = linkedChoice('week', wholeNumbers(1, MOST_WEEKS), 9, VIEW);

/** Forgets how to read the text: what settled one text could misread the next. */
export function detectAgain(): void {
  [separator.value, decimal.value, column.value] = ['', '', ''];
}
