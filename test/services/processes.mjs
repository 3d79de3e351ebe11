import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const running = new Set();
process.on('exit', () => {
  for (const child of running) process.kill(-child.pid, 'SIGKILL');
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** A loopback port that nothing is using. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Tries until `attempt` gives something true, and gives that. */
export async function until(what, attempt, seconds = 90) {
  let failure;
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(20)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      failure = error;
    }
  }
  throw new Error(`Waited ${seconds} s for ${what}.`, { cause: failure });
}

/** Whether something listens on a loopback port. */
export async function listening(port) {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
  return true;
}

/** Starts a program in a process group of its own, which never outlives this process. */
export function start(command, args, options = {}) {
  const child = spawn(command, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  running.add(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = (output + text).slice(-1e5)));
  const exited = once(child, 'exit').finally(() => running.delete(child));
  return {
    pid: child.pid,
    exited,
    output: () => output,
    async kill(signal = 'SIGKILL') {
      if (running.has(child)) process.kill(-child.pid, signal);
      return exited;
    },
  };
}
