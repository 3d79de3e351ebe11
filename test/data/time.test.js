import { expect, it } from 'vitest';
import { parseIsoTime } from '../../src/data/time/time.js';

it.each([
  '2024-02-29',
  '0001-01-01',
  '0099-12-31T23:59Z',
  '1969-12-31T23:59:59.999Z',
  '2024-03-11T09:30+05:30',
  '2024-03-11T09:30:15.5-04:00',
  '2024-03-11T24:00:00Z',
  '9999-12-31T00:00:00Z',
])('reads %s as Date.parse does', (text) => {
  expect(parseIsoTime(text)).toEqual({ nanoseconds: BigInt(Date.parse(text)) * 10n ** 6n, dateOnly: !text[10] });
});

it.each([
  [' 1970-01-01 00:01 ', 60n * 10n ** 9n],
  ['1970-01-01 00:00:00.000000001', 1n],
  ['1970-01-01 00:00:01.25 -0130', 5_401_250_000_000n],
])('reads %s exactly, and in UTC unless it has an offset', (text, nanoseconds) => {
  expect(parseIsoTime(text).nanoseconds).toBe(nanoseconds);
});

it.each([
  '2023-02-29',
  '2024-04-31',
  '2024-01-00',
  '2024-01-99',
  '2024-13-01',
  '2024-03-11T24:01',
  '2024-03-11T09:60',
  '2024-03-11T09:30.5',
  '2024-03-11T09:30+25:00',
  '11/03/2024',
])('refuses %s', (text) => {
  expect(parseIsoTime(text)).toBeUndefined();
});
