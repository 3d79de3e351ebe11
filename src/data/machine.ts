// What the host lets a program use. Some hosts have Node's modules, but answer with zeros or ask for permission.

/** The bytes that are assumed where the host does not tell. */
const USUAL_MEMORY = 2 ** 33;
const CGROUPS = '/sys/fs/cgroup';

interface Hosts {
  readonly Deno?: { readonly permissions: { querySync(wanted: object): { readonly state: string } } };
  readonly navigator?: { readonly deviceMemory?: number; readonly hardwareConcurrency?: number };
}

const { Deno, navigator } = globalThis as Hosts;

/** The bytes of memory that the machine, or the container, has. */
export function machineMemory(): number {
  const isForbidden = Deno && Deno.permissions.querySync({ name: 'sys' }).state !== 'granted';
  const total = isForbidden ? undefined : globalThis.process?.getBuiltinModule?.('node:os')?.totalmem();
  if (total) return Math.min(total, process.constrainedMemory?.() || Infinity);
  return 2 ** 30 * (navigator?.deviceMemory ?? 0) || USUAL_MEMORY;
}

/**
 * The cores' worth of time that Linux's control groups allow the process, or Infinity. A group's limit holds for all
 * below it, and a container may see its own group as the root. `read` gives a file's text, or none if it cannot.
 */
export function cpuQuota(read: (path: string) => string): number {
  let least = Infinity;
  for (const [, controllers, path] of read('/proc/self/cgroup').matchAll(/^\d+:([^:]*):(.*)$/gm)) {
    if (controllers !== '' && !controllers.split(',').includes('cpu')) continue;
    const files = controllers === '' ? ['cpu.max'] : ['cpu.cfs_quota_us', 'cpu.cfs_period_us'];
    let folder = controllers === '' ? CGROUPS : `${CGROUPS}/cpu`;
    for (const name of ['', ...path.split('/').filter(Boolean)]) {
      folder += name && `/${name}`;
      const [quota, period] = files.flatMap((file) => read(`${folder}/${file}`).trim().split(' ')).map(Number);
      if (quota > 0 && period > 0) least = Math.min(least, quota / period);
    }
  }
  return least;
}

function textOrNone(path: string): string {
  try {
    return process.getBuiltinModule('node:fs').readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

let threads: number | undefined;

/** How many threads can run at once. Node 20 counts all cores, whatever its container's quota. */
export function availableThreads(): number {
  const os = Deno ? undefined : globalThis.process?.getBuiltinModule?.('node:os');
  if (!os) return navigator?.hardwareConcurrency || 1;
  threads ??= Math.max(1, Math.min(os.availableParallelism(), Math.ceil(cpuQuota(textOrNone))));
  return threads;
}
