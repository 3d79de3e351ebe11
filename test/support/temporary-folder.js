import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'quantframe-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new empty folder, which is removed when the process ends. */
export const temporaryFolder = () => mkdtempSync(join(root, 'folder-'));
