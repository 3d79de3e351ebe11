import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, listening, start, until } from './processes.mjs';

const DIST = join(import.meta.dirname, '../../dist');

/**
 * nginx with its default proxy settings before a server, on a plain port and on one with TLS. It also serves the
 * build under /dist/, so that a page can share the server's origin.
 */
export async function startNginx(test, upstream) {
  const folder = mkdtempSync(join(tmpdir(), 'quantframe-'));
  const [plain, secure] = [await freePort(), await freePort()];
  const certificate = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost';
  execFileSync('openssl', `${certificate} -keyout key.pem -out cert.pem`.split(' '), { cwd: folder, stdio: 'ignore' });
  const temporaries = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporaries.join(' ')}
      server {
        listen 127.0.0.1:${plain}; listen 127.0.0.1:${secure} ssl;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /dist/ { alias ${DIST}/; types { text/javascript js; } }
        location = /page { default_type text/html; return 200 "<!doctype html>"; }
        location / { proxy_pass ${upstream}; }
      }
    }`,
  );
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = start('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env });
  test.after(async () => {
    await nginx.kill();
    rmSync(folder, { recursive: true });
  });
  await until('nginx', () => listening(secure), 20);
  return { url: `http://127.0.0.1:${plain}`, secureUrl: `https://localhost:${secure}` };
}
