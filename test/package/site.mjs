import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { listen } from './browsers.mjs';
import { project } from './project.mjs';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

const site = await listen(
  createServer(async ({ url }, response) => {
    const { pathname, searchParams } = new URL(url, site);
    if (searchParams.has('policy')) response.setHeader('Content-Security-Policy', searchParams.get('policy'));
    try {
      const script = `<!doctype html><link rel="icon" href="/icon"><script type="module" src="${searchParams.get('script')}"></script>`;
      const body = pathname.endsWith('/page.html') ? script : await readFile(join(project, pathname));
      response.writeHead(200, { 'Content-Type': TYPES[extname(pathname)] }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  }),
);

/** The URL of a file of the project. page.html is made up: it loads the query's `script` under its `policy`. */
export const urlOf = (path, query = {}) => `${site}${path}?${new URLSearchParams(query)}`;
