import { decodeJson } from '../../connectors/decode-change.js';
import { QuantframeError } from '../../errors/error.js';

/** Whether text is JSON, or could be if it went on. */
function beginsAsJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch (error) {
    const { message } = error as Error;
    return message.startsWith('Unexpected end') || Number(/ at position (\d+)/.exec(message)?.[1]) >= text.length;
  }
}

/** The line and column of the first mistake, found by bisection, since not all of JSON.parse's messages give one. */
function placeOfMistake(text: string): string {
  let good = 0;
  for (let bad = text.length + 1; bad - good > 1; ) {
    const middle = (good + bad) >> 1;
    if (beginsAsJson(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  const lines = text.slice(0, good).split('\n');
  return `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
}

/** A config file as JSON. A mistake is told by its place alone, because the text around it may be a secret. */
export function parseConfig(bytes: Uint8Array): unknown {
  try {
    return decodeJson(bytes, 'The file');
  } catch {
    const place = placeOfMistake(new TextDecoder().decode(bytes));
    throw new QuantframeError('BAD_JSON', `The file is not JSON in UTF-8. Look at ${place}.`);
  }
}
