import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import type { Change } from '../store/change.js';

const CHANGE_KEYS = ['upsert', 'delete', 'advance'];
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** An IPC stream starts with four bytes of 255, and an IPC file with ARROW1. No JSON starts with either. */
const isArrow = (bytes: Uint8Array): boolean =>
  bytes[0] === 255 || String.fromCharCode(...bytes.subarray(0, 6)) === 'ARROW1';

/** Bytes as JSON. `what` is what to call them if they are not. */
export function decodeJson(bytes: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw new QuantframeError('BAD_JSON', `${what} is not JSON: ${(error as Error).message}.`);
  }
}

/** A message or a request's body as a change: Arrow IPC, or JSON of one row, of rows, or of `{ upsert, delete }`. */
export async function decodeChange(bytes: Uint8Array): Promise<Change> {
  if (isArrow(bytes)) {
    const { fromArrow } = await import('../io/arrow/read.js');
    return { upsert: await fromArrow(bytes).collect() };
  }
  const json = decodeJson(bytes, 'The change') as Change | null;
  if (Array.isArray(json)) return { upsert: json };
  if (typeof json !== 'object' || json === null) {
    throw new QuantframeError('BAD_ROWS', 'A change is a row, an array of rows, or { "upsert": […], "delete": […] }.');
  }
  const keys = Object.keys(json);
  const isRow = keys.length === 0 || keys.some((key) => !CHANGE_KEYS.includes(key));
  if (isRow && !Object.values(json).some(Array.isArray)) return { upsert: [json as never] };
  checkOptions('A change', json, CHANGE_KEYS);
  return json;
}
