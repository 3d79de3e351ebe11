// A user's functions in JavaScript, for test_spark.py.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const onSpark = process.argv.includes('spark');
let calls = 0;

export default [
  {
    name: 'SINCE_START',
    inputs: ['x'],
    series(x) {
      if (onSpark) console.log('A user may log.');
      return x.map((value) => value - x[0]);
    },
  },
  {
    name: 'CRASH_ONCE',
    inputs: ['x'],
    series(x) {
      const mark = join(process.env.SPARK_TEST_FOLDER, 'crashed');
      // By the tenth series, the task has already handed some results to Spark.
      if (onSpark && ++calls === 10 && !existsSync(mark)) {
        writeFileSync(mark, '');
        process.kill(process.pid, 'SIGKILL');
      }
      return x;
    },
  },
  {
    name: 'CRASH',
    inputs: ['x'],
    series() {
      console.error('The last words of the process.');
      process.exit(7);
    },
  },
];
