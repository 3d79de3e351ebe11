import { useEffect, useState } from 'preact/hooks';
import { droppedFiles } from './dropped-files';
import { failure, open } from './state';

/** Takes files and folders that are dropped anywhere on the page, the editor included. */
export function DropZone() {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      setDragging(event.type === 'dragover');
      if (event.type !== 'drop') return;
      droppedFiles(event.dataTransfer).then(
        (files) => open({ files }),
        ({ message }) => (failure.value = { message }),
      );
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return (
    <div class="drop-zone" hidden={!dragging}>
      <strong>Drop CSV, Excel, JSON, Parquet or Arrow files, or a folder</strong>
      One long table, a file for each series, or a column for each ticker. They stay in this tab.
    </div>
  );
}
