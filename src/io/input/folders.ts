import { sortText } from '../../data/dictionary.js';
import { QuantframeError } from '../../errors/error.js';
import { FILES } from './file-names.js';
import { isPartitionName } from './hive.js';

const isBinary = (name: string): boolean => FILES.parquet.test(name) || FILES.arrow.test(name);

/** Hidden files and Excel's lock files are not data, nor is what Hadoop's writers begin with an underscore. */
const isData = (name: string): boolean => !/^(\.|~\$)/.test(name) && !(name.startsWith('_') && isBinary(name));

/** These keep the files of deleted and replaced rows, and only their logs say which those are. */
function refuseLoggedTable(folder: string): void {
  const fs = process.getBuiltinModule('node:fs');
  const { basename, dirname, join, resolve } = process.getBuiltinModule('node:path');
  let root = resolve(folder);
  while (isPartitionName(basename(root)) && !fs.existsSync(join(root, '_delta_log'))) root = dirname(root);
  const icebergLog = join(basename(root) === 'data' ? dirname(root) : root, 'metadata');
  const isIceberg =
    fs.statSync(icebergLog, { throwIfNoEntry: false })?.isDirectory() &&
    fs.readdirSync(icebergLog).some((name) => name.endsWith('.metadata.json'));
  const has = (name: string): boolean => fs.existsSync(join(root, name));
  const kind = has('_delta_log') ? 'a Delta' : has('.hoodie') ? 'a Hudi' : isIceberg ? 'an Iceberg' : undefined;
  if (!kind) return;
  const problem = `${folder} holds ${kind} table, whose Parquet files include rows that were deleted or replaced.`;
  throw new QuantframeError(
    'BAD_INPUT',
    `${problem} Read it with Spark or the format's own library, and write it as plain Parquet.`,
  );
}

/** The paths of a folder's files whose names match, in order of name, with those of Parquet and Arrow in its Hive partitions. */
export function listFolder(folder: string, names: RegExp): string[] {
  const fs = process.getBuiltinModule('node:fs');
  const { join } = process.getBuiltinModule('node:path');
  const list = (path: string, depth: number): string[] => {
    const entries = sortText(fs.readdirSync(path)).filter(isData);
    if (names.test('.parquet') && (depth === 0 || entries.includes('_delta_log'))) refuseLoggedTable(path);
    return entries.flatMap((name) => {
      if (isPartitionName(name) && fs.statSync(join(path, name)).isDirectory())
        return list(join(path, name), depth + 1);
      return names.test(name) && (depth === 0 || isBinary(name)) ? join(path, name) : [];
    });
  };
  return list(folder, 0);
}
