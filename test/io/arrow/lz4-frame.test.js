import { describe, expect, it } from 'vitest';
import { decodeLz4Frame } from '../../../src/io/arrow/lz4-frame.js';

const ascii = (text) => [...new TextEncoder().encode(text)];
const decode = (...bytes) => new TextDecoder().decode(decodeLz4Frame(Uint8Array.from(bytes.flat())));
const header = (flags = 0) => [4, 0x22, 0x4d, 0x18, 0x40 | flags, 0x40, ...Array(flags & 8 ? 9 : 1).fill(0)];
const block = (...bytes) => [bytes.length, 0, 0, 0, ...bytes];
const plain = (text) => [text.length, 0, 0, 0x80, ...ascii(text)];
const WORD = [0, 0, 0, 0];

describe('LZ4 frames', () => {
  it('let a block refer to the one before', () => {
    expect(decode(header(), plain('abcde'), block(0x00, 5, 0, 0x10, 33), WORD)).toBe('abcdeabcd!');
  });

  it('repeat a match that overlaps itself, short or long', () => {
    expect(decode(header(), block(0x31, ...ascii('abc'), 3, 0, 0x00), WORD)).toBe('abcabcab');
    expect(decode(header(), block(0x3f, ...ascii('abc'), 3, 0, 255, 24, 0x00), WORD)).toBe(`${'abc'.repeat(100)}a`);
  });

  it('may have a size and checksums', () => {
    expect(decode(header(0x1c), plain('ab'), WORD, plain('cd'), WORD, WORD, WORD)).toBe('abcd');
  });

  it('are refused when damaged', () => {
    expect(() => decode(header(), block(0x10, 97, 2, 0, 0x00), WORD)).toThrow('refers outside');
    expect(() => decode(header(), block(0x50, 97), WORD)).toThrow('ends early');
    expect(() => decode(header(), plain('abc'))).toThrow(RangeError);
  });
});
