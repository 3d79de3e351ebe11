import { useEffect, useState } from 'preact/hooks';
import { open } from './state';

/** Takes files that are dropped anywhere on the page, the editor included. */
export function DropZone() {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop') open({ files: [...event.dataTransfer.files], options: {} });
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return (
    <div class="drop-zone" hidden={!dragging}>
      <strong>Drop CSV, Parquet or Arrow files</strong>
      One long table, a file for each series, or a column for each ticker. They stay in this tab.
    </div>
  );
}
