import { Chips } from '../chips';
import { plural } from '../format';
import type { Reading, Weeks } from './means';
import { PRESETS } from './presets';
import { SEPARATORS, type Settings } from './settings';
import { column, decimal, detectAgain, separator, text } from './state';

const MOST_NAMED = 5;
const byName = (names: readonly string[]) => names.map((name) => [name, name]);

/** How the text was read, in words. */
function summaryOf({ means, heading }: Weeks): string {
  const blanks = means.flatMap((mean, i) => (Number.isNaN(mean) ? i + 1 : []));
  const named = blanks.slice(0, MOST_NAMED).join(', ') + (blanks.length > MOST_NAMED ? ', …' : '');
  const gaps = blanks.length > 0 ? ` No forecast for week${blanks.length > 1 ? 's' : ''} ${named}.` : '';
  return `Read ${plural(means.length, 'week')}${heading ? ` under “${heading}”` : ''}.${gaps}`;
}

/** The settings for reading. The one that would settle a mistake is marked. */
function ReadingSettings({ columns = [], mistake }: Partial<Reading>) {
  const marks = Object.entries({ '.': '1,234.5', ',': '1.234,5' });
  const fields: [keyof Settings, string, { value: string }, string[][]][] = [
    ['separator', 'Separator', separator, byName(Object.keys(SEPARATORS))],
    ['decimal', 'Decimal mark', decimal, marks],
    ['column', 'Column', column, byName(columns)],
  ];
  return (
    <div class="reading-settings">
      {fields.map(([name, label, setting, options]) => (
        <label key={name}>
          {label}
          <select
            aria-label={label}
            aria-invalid={mistake?.setting === name}
            value={options.some(([value]) => value === setting.value) ? setting.value : ''}
            onChange={({ currentTarget }) => (setting.value = currentTarget.value)}
          >
            <option value="">detect</option>
            {options.map(([value, words]) => (
              <option key={value} value={value}>
                {words}
              </option>
            ))}
          </select>
        </label>
      ))}
    </div>
  );
}

/** The text of the forecasts, with how it was read, and examples. */
export function MeansInput({ reading }: { reading: Reading | undefined }) {
  const replace = (example: string) => {
    detectAgain();
    text.value = example;
  };
  return (
    <>
      <div class="field">
        <label for="means">Mean demand in each week</label>
        <textarea
          id="means"
          rows={5}
          spellcheck={false}
          placeholder="Paste a row, a column or a table"
          value={text.value}
          aria-invalid={!!reading?.mistake}
          onInput={({ currentTarget }) => (text.value = currentTarget.value)}
          onPaste={detectAgain}
        />
        <p class="outcome">
          <span class="mistake" role="alert">
            {reading?.mistake?.message}
          </span>
          <span class="muted">{reading?.weeks && summaryOf(reading.weeks)}</span>
        </p>
        <ReadingSettings {...reading} />
      </div>
      <div class="field">
        Generated examples
        <Chips examples={PRESETS} text={text.value} onChoose={replace} />
      </div>
    </>
  );
}
