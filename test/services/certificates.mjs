import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Generates a self-signed certificate for a name, good for one day. Gives it and its key as PEM, and the paths of the
 * two forms that a broker reads: the certificate as a trust store, and both together as a key store.
 */
export function selfSigned(folder, name) {
  const [keyFile, trustStore, keyStore] = ['key', 'crt', 'pem'].map((ending) => join(folder, `${name}.${ending}`));
  const request = `req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`.split(' ');
  const files = ['-keyout', keyFile, '-out', trustStore];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=DNS:${name}`, ...files], { stdio: 'pipe' });
  const [key, cert] = [keyFile, trustStore].map((file) => readFileSync(file, 'utf8'));
  writeFileSync(keyStore, key + cert);
  return { key, cert, trustStore, keyStore };
}
