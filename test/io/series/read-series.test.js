import { expect, test } from 'vitest';
import { Column, Engine, Table } from '../../../src/index.js';
import { readSeries, toArrowIpc, toParquet } from '../../../src/io/index.js';
import { plain } from '../csv/reading.js';

async function read(files, options) {
  const inputs = Object.entries(typeof files === 'string' ? { 'data/ACME.csv': files } : files);
  const { frame, id, time } = await readSeries(
    inputs.map(([name, data]) => ({ name, data })),
    options,
  );
  return { keys: [id, time], ...plain(await frame.collect()) };
}
const [ONE, TWO] = ['2024-03-11', '2024-03-12'];

test('names a series after its file', async () => {
  expect(await read(`Day,x,Note\n${ONE},1,up\n${TWO},2,down\n`)).toMatchObject({
    keys: ['id', 'Day'],
    id: ['ACME', 'ACME'],
  });
});

test('finds ids by their name, or because they explain why times recur', async () => {
  expect((await read(`Name,Symbol,d,x\nAcme,A,${ONE},1\n`)).keys).toEqual(['Symbol', 'd']);
  expect((await read(`Firm,Unit,d,x\nA,USD,${ONE},1\nB,USD,${ONE},2\n`)).keys).toEqual(['Firm', 'd']);
  expect((await read('sku,week,x\n007,1,5\n')).keys).toEqual(['sku', 'week']);
});

test('asks which column holds the ids or the times', async () => {
  const ticks = 'Firm,t,x\nA,1,1\nB,2,1\nA,3,1\nB,4,1\n';
  await expect(read(ticks)).rejects.toThrow("{ id: 'Firm' }");
  expect((await read(ticks, { id: 'firm' })).keys).toEqual(['Firm', 't']);
  expect((await read(ticks, { id: false })).id).toEqual(Array(4).fill('ACME'));
  await expect(read(`id,ticker,d\n1,A,${ONE}\n`)).rejects.toMatchObject({ code: 'AMBIGUOUS_ID' });
  const spans = `Opened,Closed,x\n${ONE},${TWO},1\n`;
  await expect(read(spans)).rejects.toThrow("{ time: 'Opened' }");
  expect((await read(spans, { time: 'closed' })).keys).toEqual(['id', 'Closed']);
  expect((await read(spans.replace('Closed', 'Date'))).keys).toEqual(['id', 'Date']);
  await expect(read(spans, { time: 'Opend' })).rejects.toThrow('Did you mean Opened?');
  await expect(read('a,b\n1,2\n')).rejects.toMatchObject({ code: 'NO_TIME' });
  await expect(read('Date,b\nspring,2\n')).rejects.toThrow('line 2: "spring" in column Date is not a date');
});

test('names the line of a row without a key', async () => {
  await expect(read(`id,d,x\nA,${ONE},1\n\nTotal,,1\n`)).rejects.toThrow('line 4: column d is empty');
  await expect(read(`id,d,x\nA,${ONE},1\n,${TWO},1\n`)).rejects.toThrow('line 3: column id is empty');
});

test('joins a column of dates and one of times of day', async () => {
  const { DATE } = await read('<DATE>\t<TIME>\t<CLOSE>\n2024.03.11\t00:00\t1\n2024.03.11\t09:30:15\t2\n');
  expect(DATE).toEqual([ONE, `${ONE}T09:30:15.000Z`]);
});

test('matches the columns of several files', async () => {
  const files = {
    'A.csv': `Date,Close,Note\n${ONE},1.5,\n`,
    'B.csv': 'NOTE;CLOSE;Zeit;Volume\nhi;2,5;12.03.2024 10:00;7\n',
    'empty.csv': 'Date,Close\n',
    'more.csv': `Symbol,date,close\nC,${TWO},3\n`,
  };
  expect(await read(files)).toEqual({
    keys: ['Symbol', 'Date'],
    Symbol: ['A', 'B', 'C'],
    Date: [ONE, `${TWO}T10:00:00.000Z`, TWO],
    Close: [1.5, 2.5, 3],
    Note: [null, 'hi', null],
    Volume: [null, 7, null],
  });
  const clash = { 'A.csv': `d,x\n${ONE},1\n`, 'B.csv': `d,x\n${ONE},high\n` };
  await expect(read(clash)).rejects.toThrow('Column x is float in A.csv, but string in B.csv');
});

test('turns a column for each ticker into long form', async () => {
  const wide = `date,BRK-B,0700.HK\n${ONE},1,\n${TWO},2,3\n`;
  const long = { keys: ['id', 'date'], id: ['BRK-B', 'BRK-B', '0700.HK'], date: [ONE, TWO, TWO] };
  expect(await read(wide)).toEqual({ ...long, Close: [1, 2, 3] });
  expect(await read(wide, { uses: ['Sector', 'Price'] })).toEqual({ ...long, Price: [1, 2, 3] });
  await expect(read(wide, { wide: true })).rejects.toMatchObject({ code: 'BAD_OPTION' });
  expect(await read(wide, { wide: 'Sales' })).toEqual({ ...long, Sales: [1, 2, 3] });
});

test('leaves other files with short names as they are', async () => {
  const macro = `date,GDP,CPI\n${ONE},1,2\n`;
  for (const options of [{ wide: false }, { uses: ['gdp'] }, { uses: ['GPD'] }]) {
    expect(await read(macro, options)).toMatchObject({ id: ['ACME'], GDP: [1] });
  }
  expect(await read(`DATE,OPEN,HIGH\n${ONE},1,2\n`, { uses: ['Close'] })).toMatchObject({ OPEN: [1] });
});

test('reads Arrow and Parquet beside CSV, with local midnights as dates', async () => {
  const stamped = (zone, instants) => {
    const values = BigInt64Array.from(instants, (text) => BigInt(Date.parse(text)));
    const times = new Column({ kind: 'timestamp', unit: 'ms', zone }, [{ values }]);
    return Table.from({ Date: times, Close: instants.map(() => 1), Volume: instants.map(() => 2) });
  };
  const files = {
    'VOD.arrow': toArrowIpc(stamped('Europe/London', ['2022-01-04T00:00Z', '2022-06-01T00:00+01:00'])),
    'IBM.parquet': await toParquet(stamped('-04:00', ['2022-06-01T00:00-04:00'])),
    'SAP.csv': 'Date,Close\n2022-06-01 00:00:00+02:00,1\n',
  };
  expect(await read(files, { uses: ['close'] })).toEqual({
    keys: ['id', 'Date'],
    id: ['VOD', 'VOD', 'IBM', 'SAP'],
    Date: ['2022-01-04', '2022-06-01', '2022-06-01', '2022-06-01'],
    Close: [1, 1, 1, 1],
  });
  const hourly = toArrowIpc(stamped('Europe/London', ['2022-06-01T00:00+01:00', '2022-06-01T01:00+01:00']));
  expect((await read({ hourly })).Date).toEqual(['2022-05-31T23:00:00.000Z', '2022-06-01']);
});

test('leaves out numbers that no formula uses, but still learns the decimal mark from them', async () => {
  const { keys, ...columns } = await read(`Firm;d;Close;Volume\nA;${ONE};1,5;980.000\nB;${ONE};2;1.000\n`, {
    uses: ['volume'],
  });
  expect(columns).toEqual({ Firm: ['A', 'B'], d: [ONE, ONE], Volume: [980_000, 1000] });
});

test('asks about ids that may be one id spelt in two ways', async () => {
  const slip = `Ticker,d,x\nAAPL,${ONE},1\naapl.,${TWO},2\n`;
  await expect(read(slip)).rejects.toThrow('line 3: "aapl." and the earlier "AAPL" look like one id');
  expect((await read(slip, { id: 'Ticker' })).Ticker).toEqual(['AAPL', 'aapl.']);
  expect((await read(`Ticker,d,x\nBCPC,${ONE},1\nBCpC,${ONE},2\n`)).Ticker).toEqual(['BCPC', 'BCpC']);
});

test('finds tickers beside remarks, and asks about names that may not be tickers', async () => {
  expect((await read(`date,A,B,Remark\n${ONE},1,2,quiet\n`)).id).toEqual(['A', 'B']);
  await expect(read(`date,gold,oil\n${ONE},1,2\n`, { uses: ['Close'] })).rejects.toThrow("{ wide: 'Close' }");
});

test('is not misled by tickers that are spelt like keys and fields', async () => {
  const { id, Close } = await read(`date,T,SYM,LOW,RELIANCE.NS\n${ONE},1700000000,40.5,3,4\n`);
  expect([id, Close]).toEqual([
    ['T', 'SYM', 'LOW', 'RELIANCE.NS'],
    [1.7e9, 40.5, 3, 4],
  ]);
});

test('has the files and lines of two rows with one key named, for as long as the rows are those that were read', async () => {
  const { frame, id, time } = await readSeries([
    { name: 'a.csv', data: `id,date,x\nA,${ONE},1\nB,${TWO},2\n` },
    { name: 'b.csv', data: `id,date,x\nB,${ONE},3\n\nB,${TWO},4\n` },
  ]);
  const bind = (rows) => new Engine().frames.bind('prices', rows, { id, time });
  await expect(bind(frame)).rejects.toThrow(`id B and date ${TWO}, in a.csv, line 3 and in b.csv, line 4.`);
  await expect(bind(frame.filter('x > 1'))).rejects.toThrow('at indexes 0 and 2');
});

test('joins dates with times of day that are written as numbers, unless they are all zero', async () => {
  const times = async (...clocks) => {
    const rows = clocks.map((clock) => `A,20240311,${clock},1\n`).join('');
    const { frame, time } = await readSeries(`<TICKER>,<DATE>,<TIME>,<CLOSE>\n${rows}`);
    return (await frame.collect()).column(time);
  };
  expect([...(await times('093000', '160005'))]).toEqual([new Date(`${ONE}T09:30Z`), new Date(`${ONE}T16:00:05Z`)]);
  expect((await times('000000')).type.kind).toBe('date');
});
