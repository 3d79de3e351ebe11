import { configure } from 'quantframe';
import module from 'quantframe/quantframe.wasm';
import { tasks } from './tasks.js';

configure({ module });

export default {
  async test() {
    console.log(await tasks());
  },
};
