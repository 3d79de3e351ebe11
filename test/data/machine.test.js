import { expect, it } from 'vitest';
import { cpuQuota } from '../../src/data/machine.js';

const version1 = (quota) => ({ 'cpu/cpu.cfs_quota_us': `${quota}\n`, 'cpu/cpu.cfs_period_us': '100000\n' });

it.each([
  ['a container under version 2', '0::/\n', { 'cpu.max': '150000 100000\n' }, 1.5],
  ['no limit under version 2', '0::/\n', { 'cpu.max': 'max 100000\n' }, Infinity],
  ["a parent's limit", '0::/a/b\n', { 'a/cpu.max': '50000 100000\n', 'a/b/cpu.max': '400000 100000\n' }, 0.5],
  ['a container under version 1', '4:cpuset:/x\n3:cpu,cpuacct:/docker/1f\n', version1(200_000), 2],
  ['no limit under version 1', '1:cpu:/\n0::/\n', version1(-1), Infinity],
  ['a system without control groups', '', {}, Infinity],
])('reads the CPU quota of %s', (_, groups, files, expected) => {
  const read = (path) => (path === '/proc/self/cgroup' ? groups : (files[path.replace('/sys/fs/cgroup/', '')] ?? ''));
  expect(cpuQuota(read)).toBe(expected);
});
