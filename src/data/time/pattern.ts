// Patterns of dates and times such as `dd/MM/yyyy HH:mm`, with the letters of Spark and java.time, in English.

import { QuantframeError } from '../../errors/error.js';
import { TIMESTAMP } from '../data-type.js';
import { PARTS } from './calendar.js';
import { dayOf, MONTHS } from './parse-date.js';
import type { WallTime } from './parse-time.js';
import { MS_PER_DAY } from './time.js';
import { parseOffset, zoneOf } from './zone.js';

/** A run of one letter, or text that stands for itself. */
type Token = string | { readonly letter: string; readonly width: number };

/** What has been read of a time: a number for each letter, and its offset or the name of its zone. */
type Fields = Record<string, number> & { zone?: string };

/** Reads a token at a position into the fields, and gives the position after it, or -1. */
type TokenReader = (text: string, at: number, fields: Fields) => number;

const MAX_PATTERN = 200;
/** How often each letter may be repeated. */
const WIDTHS = new Map(
  Object.entries({
    y: 4,
    Q: 2,
    M: 4,
    d: 2,
    D: 3,
    E: 4,
    a: 1,
    H: 2,
    h: 2,
    m: 2,
    s: 2,
    S: 9,
    X: 3,
    x: 3,
    Z: 3,
    V: 2,
    z: 3,
  }),
);
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const OFFSET = /Z|[+-]\d\d(?::?\d\d)?/y;
const ZONE_NAME = /[\w+-][\w/:+-]{0,40}/y;

function tokensOf(pattern: string): Token[] {
  const refuse = (problem: string): never => {
    const remedy = `Write one as yyyy-MM-dd'T'HH:mm:ss.SSSXXX, with the letters ${[...WIDTHS.keys()].join(' ')}.`;
    throw new QuantframeError('BAD_ARGUMENT', `The pattern of times ${problem}. ${remedy}`);
  };
  if (pattern.length > MAX_PATTERN) refuse(`has more than ${MAX_PATTERN} characters`);
  return Array.from(pattern.matchAll(/'((?:[^']|'')*)'|([a-zA-Z])\2*|./gs), ([token, quoted, letter]): Token => {
    if (quoted !== undefined) return quoted.replaceAll("''", "'") || "'";
    if (letter ? token.length > (WIDTHS.get(letter) ?? 0) : "'[]{}#%".includes(token))
      refuse(`${pattern} cannot have ${token}`);
    return letter ? { letter, width: token.length } : token;
  });
}

/** The words that a token stands for, in lower case, if it is not written in digits. */
function wordsOf(letter: string, width: number): readonly string[] | undefined {
  if (letter === 'a') return ['am', 'pm'];
  const words = letter === 'E' ? WEEKDAYS : letter === 'M' && width > 2 ? MONTHS : undefined;
  return width < 4 ? words?.map((word) => word.slice(0, 3)) : words;
}

const isOffset = (letter: string): boolean => 'XxZ'.includes(letter);
const isZoneName = (letter: string): boolean => 'Vz'.includes(letter);

/** The digits that the tokens at the front must have, which a field of any width before them has to leave. */
function reservedDigits([token, ...rest]: readonly Token[]): number {
  if (
    typeof token !== 'object' ||
    isOffset(token.letter) ||
    isZoneName(token.letter) ||
    wordsOf(token.letter, token.width)
  )
    return 0;
  return token.width + reservedDigits(rest);
}

function readerOf(token: Token, following: readonly Token[]): TokenReader {
  if (typeof token === 'string') return (text, at) => (text.startsWith(token, at) ? at + token.length : -1);
  const { letter, width } = token;
  const words = wordsOf(letter, width);
  if (words) {
    return (text, at, fields) => {
      const index = words.findIndex((word) => text.slice(at, at + word.length).toLowerCase() === word);
      fields[letter] = index + 1;
      return index < 0 ? -1 : at + words[index].length;
    };
  }
  if (isOffset(letter)) {
    return (text, at, fields) => {
      OFFSET.lastIndex = at;
      fields.offset = parseOffset(OFFSET.exec(text)?.[0] ?? '?');
      return Number.isNaN(fields.offset) ? -1 : OFFSET.lastIndex;
    };
  }
  if (isZoneName(letter)) {
    return (text, at, fields) => {
      ZONE_NAME.lastIndex = at;
      fields.zone = ZONE_NAME.exec(text)?.[0];
      return fields.zone === undefined ? -1 : ZONE_NAME.lastIndex;
    };
  }
  const reserved = reservedDigits(following);
  const least = letter === 'S' ? 1 : width;
  const most = letter === 'D' ? 3 : letter === 'y' && width !== 2 ? 4 : letter === 'S' ? width : 2;
  return (text, at, fields) => {
    let run = 0;
    while (run < most + reserved && text[at + run] >= '0' && text[at + run] <= '9') run++;
    const digits = run - reserved;
    if (digits < least) return -1;
    const value = Number(text.slice(at, at + digits));
    fields[letter] = letter === 'S' ? value * 10 ** (9 - digits) : letter === 'y' && width === 2 ? 2000 + value : value;
    return at + digits;
  };
}

/** How far a zone's clock is ahead of UTC when it shows a time, or NaN if there is no such zone. */
function offsetIn(zone: string, wall: number): number {
  const fixed = parseOffset(zone);
  // Intl knows abbreviations such as IST too, but they mean different zones to different people.
  if (!Number.isNaN(fixed) || !zone.includes('/')) return fixed;
  try {
    return wall - zoneOf(TIMESTAMP, zone).toInstant(wall);
  } catch (error) {
    if (error instanceof QuantframeError) return Number.NaN;
    throw error;
  }
}

/** The time that some fields spell, if it exists and they agree. A field that is absent is as in 1970-01-01 00:00. */
function timeOf(fields: Fields): WallTime | undefined {
  const { y = 1970, Q, M, d, D, E, a, H, h, m = 0, s = 0, S = 0, zone } = fields;
  const day = dayOf(String(y).padStart(4, '0'), M ?? (Q === undefined ? 1 : 3 * Q - 2), d ?? 1);
  if (!day || H > 23 || h < 1 || h > 12 || m > 59 || s > 59) return undefined;
  const start = day.start + (M === undefined && D !== undefined ? (D - 1) * MS_PER_DAY : 0);
  const hour = H ?? ((h ?? 0) % 12) + (a === 2 ? 12 : 0);
  if (D !== undefined && (PARTS.dayOfYear(start) !== D || PARTS.year(start) !== y)) return undefined;
  if ((E !== undefined && PARTS.dayOfWeek(start) !== E) || (a !== undefined && hour >= 12 !== (a === 2)))
    return undefined;
  const wall = start + ((hour * 60 + m) * 60 + s) * 1000 + Math.floor(S / 1e6);
  const offset = zone === undefined ? fields.offset : offsetIn(zone, wall);
  if (Number.isNaN(offset)) return undefined;
  return { wall, nanos: S % 1e6, offset, dateOnly: (H ?? h ?? fields.m ?? fields.s) === undefined };
}

/** Gives a function that reads the text which fits a pattern from end to end. */
export function timeParser(pattern: string): (text: string) => WallTime | undefined {
  const readers = tokensOf(pattern).map((token, i, all) => readerOf(token, all.slice(i + 1)));
  return (text) => {
    const fields: Fields = {};
    let at = 0;
    for (let i = 0; i < readers.length && at >= 0; i++) at = readers[i](text, at, fields);
    return at === text.length ? timeOf(fields) : undefined;
  };
}

/** How many digits of a second a pattern has. */
export function fractionDigitsOf(pattern: string): number {
  return Math.max(
    0,
    ...tokensOf(pattern).map((token) => (typeof token === 'object' && token.letter === 'S' ? token.width : 0)),
  );
}

const padded = (value: number, width: number): string =>
  (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(width, '0');

/** The number that each letter prints, from a time on the wall clock. */
const FIELDS: Readonly<Record<string, (wall: number) => number>> = {
  y: PARTS.year,
  Q: PARTS.quarter,
  M: PARTS.month,
  d: PARTS.dayOfMonth,
  D: PARTS.dayOfYear,
  E: PARTS.dayOfWeek,
  a: (wall) => (PARTS.hour(wall) < 12 ? 1 : 2),
  H: PARTS.hour,
  h: (wall) => PARTS.hour(wall) % 12 || 12,
  m: PARTS.minute,
  s: PARTS.second,
};

function printOffset(letter: string, width: number, offset: number): string {
  if (offset === 0 && letter === 'X') return 'Z';
  const minutes = Math.floor(Math.abs(offset) / 60_000);
  const hours = (offset < 0 ? '-' : '+') + padded(Math.floor(minutes / 60), 2);
  if (letter !== 'Z' && width === 1 && minutes % 60 === 0) return hours;
  return hours + (letter !== 'Z' && width === 3 ? ':' : '') + padded(minutes % 60, 2);
}

function printerOf(token: Token): (time: WallTime) => string {
  if (typeof token === 'string') return () => token;
  const { letter, width } = token;
  if (isZoneName(letter))
    throw new QuantframeError('BAD_ARGUMENT', `A pattern can read ${letter}, but not write it. Use XXX.`);
  if (isOffset(letter)) return ({ offset = 0 }) => printOffset(letter, width, offset);
  if (letter === 'S')
    return ({ wall, nanos }) => padded((wall - 1000 * Math.floor(wall / 1000)) * 1e6 + nanos, 9).slice(0, width);
  const field = FIELDS[letter];
  const words = wordsOf(letter, width)?.map((word) =>
    word.replace(letter === 'a' ? /.*/ : /./, (part) => part.toUpperCase()),
  );
  if (words) return ({ wall }) => words[field(wall) - 1];
  if (letter === 'y' && width === 2) return ({ wall }) => padded(Math.abs(field(wall)) % 100, 2);
  return ({ wall }) => padded(field(wall), width);
}

/** Gives a function that writes times by a pattern. */
export function timePrinter(pattern: string): (time: WallTime) => string {
  const printers = tokensOf(pattern).map(printerOf);
  return (time) => printers.map((print) => print(time)).join('');
}
