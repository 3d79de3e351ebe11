const UNPACK = 'Unpack it first.';

/** The first bytes of common files that hold no table as they are, what each is, and what to do about it. */
const SIGNATURES: readonly [start: string | RegExp, kind: string, remedy?: string][] = [
  ['\x89PNG', 'a PNG picture'],
  ['\xff\xd8\xff', 'a JPEG picture'],
  [/^GIF8[79]a/, 'a GIF picture'],
  [/^RIFF....WEBP/s, 'a WebP picture'],
  ['%PDF-', 'a PDF document'],
  ['PK\x03\x04', 'a zip archive', UNPACK],
  ['7z\xbc\xaf', 'a 7z archive', UNPACK],
  ['Rar!\x1a', 'a RAR archive', UNPACK],
  [/^.{257}ustar[\0 ]/s, 'a tar archive', UNPACK],
  [/^BZh\d1AY&SY/, 'a bzip2 archive', UNPACK],
  ['\xfd7zXZ', 'an xz archive', UNPACK],
  ['\x28\xb5\x2f\xfd', 'a Zstandard archive', UNPACK],
  ['\xd0\xcf\x11\xe0', 'an old or password-protected Office document', 'Save it as .xlsx or CSV, without a password.'],
  ['SQLite format 3\0', 'an SQLite database', 'Export a table of it as CSV.'],
  [
    /^(\xef\xbb\xbf)?\s*<(!doctype html|html|\?xml)/i,
    'a web page or an XML document',
    'If it was downloaded, the download may have failed.',
  ],
];

/** Text has a few control characters at most, such as tabs and line ends. Other data has all of them. */
const MOST_CONTROLS = 8;

/** What a file is, as the end of a sentence, if its first bytes show that it is no table. Each is one character. */
export function whatElse(head: string, mayBeUtf16: boolean): string | undefined {
  const known = SIGNATURES.find(([start]) => (typeof start === 'string' ? head.startsWith(start) : start.test(head)));
  if (known) return `${known[1]}, not a table.${known[2] ? ` ${known[2]}` : ''}`;
  if (mayBeUtf16 || /^(\xff\xfe|\xfe\xff)/.test(head)) return undefined;
  return new Set(head.match(/[^ -\xff]/g)).size > MOST_CONTROLS ? 'binary data, not a table.' : undefined;
}
