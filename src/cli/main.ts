#!/usr/bin/env node
import { run } from './run.js';

// A command's file is loaded only when it is run, or for the help that lists them all.
await run({
  query: () => import('./query/command.js'),
  factor: () => import('./factor/command.js'),
  forecast: () => import('./forecast.js'),
  serve: () => import('./serve.js'),
  functions: () => import('./functions.js'),
  spark: () => import('./spark.js'),
});
