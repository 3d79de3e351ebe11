import { expect, inject, it } from 'vitest';

it('runs the browser tests once with cross-origin isolation and once without', () => {
  expect(crossOriginIsolated).toBe(inject('isolated'));
});
