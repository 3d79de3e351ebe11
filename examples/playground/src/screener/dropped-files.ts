/** The files that the library reads from a folder on disk. Hadoop's writers begin others with an underscore. */
const DATA_FILE = /^(?!\.)(.*\.[ct]sv(\.gz)?|(?!_).*\.(arrows?|feather|ipc|parquet|pq))$/i;
/** Beside these logs, Parquet files include rows that were deleted or replaced. */
const TABLE_LOG = /^(_delta_log|\.hoodie)$/;

async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives some more of them, and the last gives none.
  for (let known = -1; known < entries.length; ) {
    known = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return entries;
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const entries = await entriesIn(folder);
  if (entries.some(({ name }) => TABLE_LOG.test(name))) {
    throw new Error(`The folder ${folder.name} is a Delta or Hudi table. Write it as plain Parquet first.`);
  }
  const wanted = entries.filter(({ isFile, name }) => isFile && DATA_FILE.test(name)) as FileSystemFileEntry[];
  if (wanted.length === 0) {
    const problem = `The folder ${folder.name} has no CSV, Parquet or Arrow files directly in it.`;
    throw new Error(`${problem} For other kinds, drop the files themselves.`);
  }
  wanted.sort((a, b) => (a.name < b.name ? -1 : 1));
  return Promise.all(wanted.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}

/** The files of a drop, with those in its folders. Call it during the event, after which the browser empties the list. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const lists = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(lists)).flat();
}
