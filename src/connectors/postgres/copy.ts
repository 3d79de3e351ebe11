import type pg from 'pg';
import { Table } from '../../data/table.js';
import { CopyDecoder } from './cell-reader.js';
import type { SqlField } from './relation.js';

/** A signature, flags and an empty extension: see "Binary Format" in PostgreSQL's documentation of COPY. */
const HEADER_BYTES = 19;

/** Reads columns by binary COPY, which spares both sides the spelling of numbers. `rest` starts at FROM. */
export function copyOut(client: pg.ClientBase, fields: readonly SqlField[], rest: string): Promise<Table> {
  const statement = `COPY (SELECT ${fields.map(({ sql }) => sql).join(', ')} ${rest}) TO STDOUT (FORMAT binary)`;
  const readers = fields.map(({ type }) => new CopyDecoder(type));
  let start = HEADER_BYTES;
  return new Promise((resolve, reject) => {
    client.query({
      submit: (connection: pg.Connection) => connection.query(statement),
      /** The protocol sends one message for each row: a count of cells, which is -1 after the last, and the cells. */
      handleCopyData({ chunk }: { chunk: Buffer }) {
        const last = chunk.readInt16BE(start) < 0;
        for (let i = 0, at = start + 2; i < readers.length && !last; i++) at = readers[i].read(chunk, at);
        start = 0;
      },
      handleCommandComplete() {},
      handleReadyForQuery: () => resolve(new Table(fields.map(({ name }, i) => [name, readers[i].finish()]))),
      handleError: reject,
    } as pg.Submittable);
  });
}
