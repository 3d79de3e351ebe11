// The single-machine answer for test_spark.py: a query as JSON in, its result as Arrow out.
import { Engine } from 'quantframe';
import { readArrow, toArrowIpc } from 'quantframe/io';

const { path, kind, formula, id = 'id', time = 'date', ...more } = JSON.parse(process.argv[2]);
const { functions = [], modules = [], derived, ...options } = more;
const engine = new Engine({ threads: 1 });
for (const module of modules)
  for (const definition of (await import(module)).default) engine.functions.bind(definition);
for (const definition of functions) engine.functions.bind(definition);
await engine.frames.bind('rows', await readArrow(path), { id, time, derived });
process.stdout.write(toArrowIpc(await engine[kind](formula, options)));
