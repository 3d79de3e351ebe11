import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertRanOnWorkers, checkout, connectors, forBrowsers, forNode, inNode, project, tool } from './project.mjs';

const STRICTEST = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
  target: 'es2023',
};

/** Compiles some files, and a module that names every export of some entries. */
function compile(name, specifiers, files, options) {
  const lines = specifiers.map((specifier, i) => `export * as entry${i} from '${specifier}';`);
  writeFileSync(join(project, `${name}-entries.ts`), lines.join('\n'));
  const config = { compilerOptions: { ...STRICTEST, ...options }, files: [`${name}-entries.ts`, ...files] };
  writeFileSync(join(project, `${name}.json`), JSON.stringify(config));
  return tool(project, 'tsc', '-p', `${name}.json`);
}

test('TypeScript for Node, without the DOM library, as a module and as CommonJS', async () => {
  copyFileSync(join(project, 'typed.ts'), join(project, 'typed.cts'));
  await compile('node', [...forNode, ...connectors], ['typed.ts', 'typed.cts', 'debug.d.ts'], {
    module: 'nodenext',
    lib: ['es2023'],
    types: ['node'],
    typeRoots: [join(checkout, 'node_modules/@types')],
    // Whoever imports the Kafka connector has installed its client.
    paths: { '@platformatic/kafka': [join(checkout, 'node_modules/@platformatic/kafka/dist/index.d.ts')] },
  });
  for (const script of ['typed.js', 'typed.cjs']) assertRanOnWorkers(await inNode(project, script));
});

test("TypeScript for a bundler, without Node's types", () =>
  compile('browser', forBrowsers, ['typed.ts', 'frame-types.ts'], {
    module: 'preserve',
    moduleResolution: 'bundler',
    lib: ['es2023', 'dom'],
    types: [],
    noEmit: true,
  }));
