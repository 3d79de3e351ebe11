import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';

export const TOKEN = 'a-token-for-the-benchmark';
const agent = new Agent({ keepAlive: true });
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

/** Runs a Node program until it prints its URL, and says how long that took. */
export async function launch(...args) {
  const [began, env] = [performance.now(), { ...process.env, QUANTFRAME_WRITE_TOKEN: TOKEN }];
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  children.add(child);
  const exited = once(child, 'exit');
  const [url] = await Promise.race([once(child.stdout, 'data'), exited]);
  if (!Buffer.isBuffer(url)) throw new Error(`${args.join(' ')} did not start.`);
  const stop = (signal) => child.kill(signal) && exited;
  return { url: String(url).trim(), ms: performance.now() - began, stop, child };
}

/** Posts a body and reads the whole answer. It uses node:http, because fetch would cost more than the server does. */
export async function post(url, body, headers = {}) {
  const sent = request(url, { method: 'POST', agent, headers: { authorization: `Bearer ${TOKEN}`, ...headers } });
  const [response] = await once(sent.end(JSON.stringify(body)), 'response');
  await once(response.resume(), 'end');
  return response.statusCode;
}

/** Keeps `clients` requests going for a time. `ask` gives a status, and only those in `allowed` may occur. */
export async function load(ask, { clients, seconds, allowed = [200] }) {
  const times = new Map(allowed.map((status) => [status, []]));
  const began = performance.now();
  const client = async () => {
    do {
      const sent = performance.now();
      const status = await ask();
      if (!times.has(status)) throw new Error(`A request got the status ${status}.`);
      times.get(status).push(performance.now() - sent);
    } while (performance.now() - began < seconds * 1000);
  };
  await Promise.all(Array.from({ length: clients }, client));
  const elapsed = (performance.now() - began) / 1000;
  const summaries = Array.from(times, ([status, all]) => {
    const at = (share) => all.sort((a, b) => a - b)[Math.ceil(share * all.length) - 1];
    return [status, { count: all.length, perSecond: all.length / elapsed, p50: at(0.5), p99: at(0.99) }];
  });
  return Object.fromEntries(summaries);
}

/** Repeats `step` in the background, and gives the function that stops it. */
export function meanwhile(step) {
  let going = true;
  const done = (async () => {
    while (going) await step();
  })();
  return () => {
    going = false;
    return done;
  };
}
