// A bundler plugin. Nothing in quantframe/arrays can show a function's description or example, and they would be a
// tenth of its size. So it gets a copy of the declarations that has neither.
import { readFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { parseAst } from 'rolldown/parseAst';

const MARK = '.without-prose.ts';
const isIn = (folder, file) => file?.startsWith(resolve('src', folder) + sep);

function* proseIn(node) {
  if (node?.type === 'Property' && ['description', 'example'].includes(node.key.name)) yield node;
  else if (typeof node === 'object') for (const child of Object.values(node ?? {})) yield* proseIn(child);
}

export const withoutProse = {
  name: 'without-prose',
  async resolveId(source, importer) {
    if (!isIn('api/arrays', importer) && !importer?.endsWith(MARK)) return null;
    const { id } = await this.resolve(source, importer);
    return isIn('functions', id) ? id + MARK : id;
  },
  load(id) {
    if (!id.endsWith(MARK)) return null;
    const code = readFileSync(id.slice(0, -MARK.length), 'utf8');
    const prose = [...proseIn(parseAst(code, { lang: 'ts' }))];
    return prose.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end).replace(/^,/, ''), code);
  },
};
