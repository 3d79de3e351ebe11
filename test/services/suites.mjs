import { after, describe } from 'node:test';

/** Starts a service when it is first asked for, so that --test-name-pattern starts only what it needs. */
function lazily(start) {
  let started;
  after(async () => (await started)?.stop());
  return () => (started ??= start());
}

/** Runs the suites in some files of this folder. Each is given the services, which `starters` know how to start. */
export async function runSuites(names, starters) {
  const services = Object.fromEntries(Object.entries(starters).map(([name, start]) => [name, lazily(start)]));
  const suites = await Promise.all(names.map((name) => import(`./${name}.mjs`)));
  for (const [i, name] of names.entries()) describe(name, { timeout: 400_000 }, () => suites[i].default(services));
}
