import { readFileSync } from 'node:fs';
import * as quantframe from 'quantframe';
import { mainJob } from './job.js';

const module = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve('quantframe/quantframe.wasm'))));
quantframe.configure({ module, workerUrl: import.meta.resolve('quantframe/worker.js') });
console.log(await mainJob(quantframe));
