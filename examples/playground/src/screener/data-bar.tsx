import { useRef } from 'preact/hooks';
import { Choice } from '../choice';
import { plural } from '../format';
import { PauseButton } from '../pause-button';
import type { Download } from './session/download';
import { busy, dataset, download, isCurrent, open, SIZES } from './state';

const DOWNLOADS: Record<string, Download> = {
  'Newest values as CSV': { rows: 'latest', format: 'csv' },
  'History as CSV': { rows: 'history', format: 'csv' },
  'History as Parquet': { rows: 'history', format: 'parquet' },
  'History as Arrow': { rows: 'history', format: 'arrow' },
};

function Origin() {
  if (busy.value || !dataset.value) return <span class="working">{busy}</span>;
  const { files } = dataset.value;
  return (
    <strong>{!files ? 'Generated market' : files.length === 1 ? files[0].name : plural(files.length, 'file')}</strong>
  );
}

/** Which rows are open, and the ways to open others or save results. */
export function DataBar() {
  const picker = useRef<HTMLInputElement>(null);
  const pick = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    if (currentTarget.files?.length) open({ files: [...currentTarget.files] });
    currentTarget.value = '';
  };
  return (
    <section class="data-bar" aria-label="Data">
      <p class="origin" role="status">
        <Origin />
      </p>
      <Choice
        label="Generated market"
        options={SIZES}
        value={dataset.value?.size}
        onChange={(size) => open({ size })}
      />
      {dataset.value?.size && <PauseButton />}
      <div class="actions">
        <input type="file" ref={picker} multiple hidden onChange={pick} />
        <button type="button" onClick={() => picker.current?.click()}>
          Open files <span class="muted">or drop them, or a folder</span>
        </button>
        <button
          type="button"
          class="download"
          popovertarget="downloads"
          disabled={!isCurrent.value}
          title={isCurrent.value ? undefined : 'The formula has no results yet'}
        >
          Download
        </button>
        <div id="downloads" class="menu" popover="auto">
          {Object.entries(DOWNLOADS).map(([name, what]) => (
            <button key={name} type="button" popovertarget="downloads" onClick={() => download(what)}>
              {name}
            </button>
          ))}
        </div>
      </div>
    </section>
  );
}
