import { failure, open } from './state';

/** The options of `readSeries` that its errors can ask for. One without choices is typed in. */
const OPTIONS: Record<string, string[] | undefined> = {
  dates: ['dmy', 'mdy', 'ymd'],
  decimal: ['.', ','],
  encoding: ['windows-1252', 'windows-1251', 'shift_jis', 'gb18030'],
  id: undefined,
  time: undefined,
  columns: undefined,
  missing: undefined,
};
/** The options that take several words, which are typed with commas between them. */
const LISTS = ['columns', 'missing'];

const optionOf = (name: string, text: string) =>
  LISTS.includes(name) ? text.split(',').map((word) => word.trim()) : text;

/** Why a job failed and, for files, a form to read them again with the option that the message names. */
export function Failure() {
  if (!failure.value) return null;
  const { message, source } = failure.value;
  const readAgain = (event: SubmitEvent) => {
    event.preventDefault();
    const given = [...new FormData(event.target as HTMLFormElement)].filter(([, text]) => text !== '');
    const options = Object.fromEntries(given.map(([name, text]) => [name, optionOf(name, String(text))]));
    if (source?.files) open({ files: source.files, options });
  };
  const fields = Object.entries(OPTIONS).map(([name, choices]) => {
    const before = source?.files && Reflect.get(source.options, name);
    return (
      // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
      <label key={name}>
        <code>{name}</code>
        {choices ? (
          <select name={name}>
            <option value="">detect</option>
            {choices.map((choice) => (
              <option key={choice} selected={choice === before}>
                {choice}
              </option>
            ))}
          </select>
        ) : (
          <input name={name} placeholder={LISTS.includes(name) ? 'a, b, c' : 'detect'} size={8} defaultValue={before} />
        )}
      </label>
    );
  });
  return (
    <form class="failure" onSubmit={readAgain}>
      <p role="alert">{message}</p>
      {source?.files && fields}
      {source?.files && <button type="submit">Read again</button>}
      <button type="button" onClick={() => (failure.value = undefined)}>
        Dismiss
      </button>
    </form>
  );
}
