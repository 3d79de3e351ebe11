import { execSync } from 'node:child_process';
import { join } from 'node:path';

/** Packs the built checkout into a folder, as `npm publish` would, and gives the tarball's path. */
export function pack(folder) {
  const options = { cwd: join(import.meta.dirname, '..'), encoding: 'utf8' };
  const output = execSync(`npm pack --silent --ignore-scripts --pack-destination "${folder}"`, options);
  return join(folder, output.trim().split('\n').at(-1));
}
