// From import to a first small result, each in a new process, beside a process that imports nothing.
import { execFileSync } from 'node:child_process';
import { median, quick, report, reportTarget, selected } from '../harness.mjs';

const TARGET_MS = 45;
const closes = 'Float64Array.from({ length: 600 }, (_, i) => 100 + Math.sin(i))';
const dist = (file) => JSON.stringify(new URL(`../../dist/${file}`, import.meta.url));

const PROGRAMS = {
  bare: `console.log(${closes}.length);`,
  'first RSI from quantframe/arrays': `
    import { rsi } from ${dist('arrays.js')};
    console.log(rsi(${closes}, 14).length);`,
  'first DECILE(RSI) from the root entry': `
    import { DataFrame, Engine } from ${dist('index.js')};
    const Price = ${closes};
    const id = Array.from(Price, (_, i) => 'S' + (i % 20));
    const date = Array.from(Price, (_, i) => new Date(864e5 * Math.floor(i / 20)));
    const engine = new Engine();
    await engine.frames.bind('prices', DataFrame.from({ id, date, Price }), { id: 'id', time: 'date' });
    console.log((await engine.history('DECILE(RSI(Price, 14))')).numRows);`,
};

function timeProcess(program) {
  const start = performance.now();
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
  if (Number(output) !== 600) throw new Error(`A process printed ${output}`);
  return performance.now() - start;
}

// The programs take turns, so that a change in the machine's load reaches all of them alike.
const names = Object.keys(PROGRAMS).filter((name) => name === 'bare' || selected(name));
const rounds = Array.from({ length: quick ? 1 : 21 }, () => names.map((name) => timeProcess(PROGRAMS[name])));
const [bare, ...medians] = names.map((_, i) => median(rounds.map((round) => round[i])));

report('a bare start', `${bare.toFixed(1)} ms`, { ms: bare });
for (const [i, ms] of medians.entries())
  reportTarget(`import to a ${names[i + 1]}`, ms - bare, { most: TARGET_MS, unit: ' ms' });
