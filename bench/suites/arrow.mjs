// Arrow IPC beside a plain copy of its bytes, and compressed Arrow and Parquet beside other readers.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as arrow from 'apache-arrow';
import { asyncBufferFromFile, parquetRead } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import pl from 'nodejs-polars';
import { Table } from '../../dist/index.js';
import { fromArrow, readArrow, readParquet, toArrowIpc, toParquet } from '../../dist/io.js';
import { assertClose, compare, quick, selected, temporaryFolder } from '../harness.mjs';
import { market } from '../market.mjs';

const folder = temporaryFolder();
// nodejs-polars takes a string for a path only if it has a known extension.
const [arrowPath, parquetPath] = ['prices.ipc', 'prices.parquet'].map((file) => join(folder, file));

/** The table, with every column decoded. */
async function loaded(frame) {
  const table = await (await frame).collect();
  for (const column of table.columns.values()) assert(column.chunks);
  return table;
}

const recent = [];

/**
 * Work whose results live for a while, as they do in a program that uses them. A bare copy is otherwise garbage at
 * once, and its successor gets the same pages back, which makes it several times as fast as a copy that is used.
 */
const kept = (work) => async () => {
  recent.unshift(await work());
  recent.length = 3;
  return recent[0];
};

async function closesByHyparquet() {
  const parts = [];
  const onChunk = (part) => part.columnName === 'Close' && parts.push(part);
  await parquetRead({ file: await asyncBufferFromFile(parquetPath), compressors, onChunk });
  return parts.sort((a, b) => a.rowStart - b.rowStart);
}

async function measure(series, days) {
  const rows = series * days;
  const name = (work) => `${work}, ${rows.toLocaleString('en-US')} rows`;
  const run = (work, ours, peers) => {
    const keeping = Object.entries(peers).map(([label, peer]) => [label, { ...peer, run: kept(peer.run) }]);
    return compare(name(work), { rows, seconds: 0.5, ours: kept(ours), peers: Object.fromEntries(keeping) });
  };
  const { day: _, ...columns } = market(series, days);
  const table = Table.from(columns);
  const bytes = toArrowIpc(table);
  const polars = pl.readIPC(Buffer.from(bytes.buffer)).withColumns(pl.col('id').cast(pl.Utf8));
  const isRight = (ours, theirCloses = columns.Close) => {
    assertClose(ours.column('Close').toArray(), theirCloses);
    assert.equal(ours.column('id').get(rows - 1), columns.id[rows - 1]);
  };
  const check = (ours) => isRight(ours);
  const byPolars = (read) => ({ run: read, check: (ours, frame) => isRight(ours, frame.getColumn('Close').toArray()) });

  // Ids come as a dictionary from pandas' categories and from quantframe, and as one string a row from most others.
  const texts = new arrow.Table({ id: arrow.vectorFromArray(columns.id, new arrow.Utf8()) });
  const inputs = { coded: bytes, text: arrow.tableToIPC(arrow.tableFromIPC(bytes).assign(texts)) };
  for (const [ids, input] of Object.entries(inputs)) {
    const copy = { 'a copy': { run: () => input.slice(), check, target: 1 } };
    await run(`fromArrow, ${ids} ids`, () => loaded(fromArrow(input)), copy);
    await run(`fromArrow without copy, ${ids} ids`, () => loaded(fromArrow(input, { copy: false })), copy);
    writeFileSync(arrowPath, input);
    await run(`readArrow, ${ids} ids`, () => loaded(readArrow(arrowPath)), {
      readFile: { run: () => readFileSync(arrowPath), check },
    });
  }
  await run('toArrowIpc', () => toArrowIpc(table), {
    'a copy': { run: () => bytes.slice(), check: async (ours) => isRight(await loaded(fromArrow(ours))), target: 1 },
  });

  for (const compression of ['lz4', 'zstd'].filter((codec) => selected(name(`readArrow, ${codec}`)))) {
    polars.writeIPC(arrowPath, { compression });
    await run(`readArrow, ${compression}`, () => loaded(readArrow(arrowPath)), {
      'nodejs-polars': byPolars(() => pl.readIPC(arrowPath)),
    });
  }
  for (const compression of ['snappy', 'zstd'].filter((codec) => selected(name(`readParquet, ${codec}`)))) {
    polars.writeParquet(parquetPath, { compression });
    await run(`readParquet, ${compression}`, () => loaded(readParquet(parquetPath)), {
      hyparquet: {
        run: closesByHyparquet,
        check: (ours, parts) =>
          isRight(
            ours,
            parts.flatMap(({ columnData }) => [...columnData]),
          ),
      },
      'nodejs-polars': byPolars(() => pl.readParquet(parquetPath)),
    });
  }
  await run('toParquet', () => toParquet(table), {
    'nodejs-polars': {
      run: () => polars.writeParquet({ compression: 'snappy' }),
      check: (...files) => Promise.all(files.map(async (file) => isRight(await loaded(readParquet(file))))),
    },
  });
}

if (quick) await measure(10, 100);
else {
  await measure(40, 250);
  await measure(400, 2500);
}
