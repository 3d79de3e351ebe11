import { expect, it } from 'vitest';
import { LruMap } from '../../src/data/lru-map.js';

it('drops the least recently used entries to stay within its capacity', () => {
  const map = new LruMap(6, (text) => text.length);
  for (const key of ['a', 'b', 'c']) map.set(key, 'xx');
  map.get('a');
  map.set('c', 'xxx');
  expect([map.used, ...['a', 'b', 'c'].map((key) => map.get(key))]).toEqual([5, 'xx', undefined, 'xxx']);
  map.set('d', 'too long to keep');
  expect([map.used, map.get('d')]).toEqual([0, undefined]);
});
