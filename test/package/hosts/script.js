import { tasks } from './tasks.js';

console.log(await tasks());
