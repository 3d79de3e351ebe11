import type { BinaryReader } from './read-files.js';

/** The files of a folder that hold data. */
export const DATA_FILES = /\.(csv|tsv)(\.gz)?$/i;

/** Reads an Arrow or Parquet file. */
export const readBinary: BinaryReader | undefined = undefined;
