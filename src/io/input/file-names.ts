/** The names of the files of each format. */
export const FILES = {
  csv: /\.(csv|tsv)(\.gz)?$/i,
  arrow: /\.(arrows?|feather|ipc)$/i,
  parquet: /\.(parquet|pq)$/i,
};

/** The names of the files of any format. */
export const DATA_FILES = new RegExp(
  Object.values(FILES)
    .map(({ source }) => source)
    .join('|'),
  'i',
);
