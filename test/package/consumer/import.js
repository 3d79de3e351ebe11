import * as quantframe from 'quantframe';
import { mainJob } from './job.js';

console.log(await mainJob(quantframe));
