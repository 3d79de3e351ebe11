// Runs a Python module with the interpreter that $PYTHON names, in the same way on every system.
import { spawnSync } from 'node:child_process';

const { status, error } = spawnSync(process.env.PYTHON ?? 'python3', ['-m', ...process.argv.slice(2)], {
  stdio: 'inherit',
});
if (error) console.error(`${error.message}. Set PYTHON to an interpreter with the packages of .ci/requirements.txt.`);
process.exitCode = status ?? 1;
