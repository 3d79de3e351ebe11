import './reading-form.css';
import { count, moment, plural } from '../format';
import { FIELDS, type OptionName, PRINTED, type Typed, withRemedy } from './reading-options';
import type { Reading } from './session/dataset';
import { dataset, failure, open } from './state';

/** The fields that are always in sight, and the others. */
const MAIN: OptionName[] = ['id', 'time', 'price', 'wide'];
const MORE = (Object.keys(FIELDS) as OptionName[]).filter((name) => !MAIN.includes(name));

function Field({ name, typed, reading }: { name: OptionName; typed?: Typed; reading?: Reading }) {
  const found: Record<string, string | undefined> = { id: reading?.id, time: reading?.time, price: reading?.price[0] };
  const columns = name === 'price' ? reading?.numbers : name in found ? reading?.columns : undefined;
  const { blank = 'detect', values = [] } = FIELDS[name];
  return (
    <label>
      <code>{name}</code>
      <input
        name={name}
        list={`suggested-${name}`}
        placeholder={found[name] ?? blank}
        defaultValue={typed?.[name]}
        autocapitalize="off"
        spellcheck={false}
      />
      <datalist id={`suggested-${name}`}>
        {[...(columns ?? []), ...values].map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </label>
  );
}

const someOf = (ids: readonly string[]): string => `${ids.slice(0, 3).join(', ')}${ids.length > 3 ? ', …' : ''}`;

function Summary({ reading: { ids, span, dated, price, unpriced } }: { reading: Reading }) {
  const [first, last] = span.map((time) => moment(time, dated));
  return (
    <p>
      Read as {count(ids.length)} series ({someOf(ids)}), from {first} to {last}. Prices are in the column{' '}
      <b>{price.join(' or, for ids without it, ')}</b>.
      {unpriced.length > 0 && (
        <span class="mistake">
          {' '}
          It is empty for {plural(unpriced.length, 'id')} ({someOf(unpriced)}).
        </span>
      )}
    </p>
  );
}

/** Fills in an option's field, and reads the files again. */
function takeRemedy(form: HTMLFormElement, name: string, value: string): void {
  const field = form.querySelector(`[name=${name}]`) as HTMLInputElement;
  field.value = withRemedy(name, field.value, value);
  form.requestSubmit();
}

/** A message about files, in which each option that it names is a button. */
function Remedies({ message }: { message: string }) {
  const parts = message.split(PRINTED);
  return parts.map((part, i) => {
    if (i % 3 !== 1) return i % 3 === 0 && part;
    const take = ({ currentTarget }: { currentTarget: HTMLButtonElement }) =>
      takeRemedy(currentTarget.form as HTMLFormElement, part, parts[i + 1]);
    return (
      <button key={i} type="button" onClick={take}>
        <code>{`${part}: ${parts[i + 1]}`}</code>
      </button>
    );
  });
}

/** How the open files were read, or why a job failed. For files it has a form to read them again in another way. */
export function ReadingForm() {
  const message = failure.value?.message;
  const { files, typed } = (failure.value ? failure.value.source : dataset.value) ?? {};
  const reading = failure.value ? undefined : dataset.value?.reading;
  if (!message && !reading) return null;
  const readAgain = (event: SubmitEvent) => {
    event.preventDefault();
    if (files) open({ files, typed: Object.fromEntries(new FormData(event.target as HTMLFormElement)) });
  };
  const fields = (names: OptionName[]) =>
    names.map((name) => <Field key={name} name={name} typed={typed} reading={reading} />);
  return (
    <form
      key={files}
      class={reading ? 'reading' : 'reading failure'}
      aria-label="Reading"
      onSubmit={readAgain}
      onReset={() => (failure.value = undefined)}
    >
      {reading && <Summary reading={reading} />}
      {message && <p role="alert">{files ? <Remedies message={message} /> : message}</p>}
      <div class="fields">
        {files && fields(MAIN)}
        {files && <button type="submit">Read again</button>}
        {message && <button type="reset">Dismiss</button>}
      </div>
      {files && (
        <details open={MORE.some((name) => typed?.[name])}>
          <summary>
            More options{' '}
            <span class="muted">
              · If each column is a series, set wide to Price. If each file is one, set id to false.
            </span>
          </summary>
          <div class="fields">{fields(MORE)}</div>
        </details>
      )}
    </form>
  );
}
