import { Validator } from '@cfworker/json-schema';
import { describe, expect, it, vi } from 'vitest';
import { DataFrame } from '../../src/index.js';
import { fromArrow, toJson } from '../../src/io/index.js';
import { queryProcessor } from '../../src/server/index.js';
import { engineOver, market } from '../support/market.js';
import { bar, serving, stalling, writable } from './serving.js';

const FORMULA = 'DECILE(RSI(Close, 14))';
const ARROW = { headers: { accept: 'application/vnd.apache.arrow.stream' } };
const overMarket = async (options) =>
  serving({ engine: await engineOver(market({ series: 60, days: 300, rough: true })), ...options });

describe('POST /query', () => {
  it("gives the engine's rows as the command line spells them, short or long", async () => {
    const { ask, engine } = await overMarket();
    const range = { from: '2020-02-01', to: '2020-02-03' };
    const ofText = { sector: 'UPPER(LAG(Sector))', place: 'RANK(Close, by = month(date))' };
    for (const [body, table] of [
      [{ formula: FORMULA }, await engine.latest(FORMULA)],
      [{ formula: FORMULA, at: '2020-03-01' }, await engine.latest(FORMULA, { at: '2020-03-01' })],
      [{ formula: { constructor: 'Close', b: FORMULA } }, await engine.latest({ constructor: 'Close', b: FORMULA })],
      [{ formula: ofText }, await engine.latest(ofText)],
      [{ formula: FORMULA, history: true, ...range }, await engine.history(FORMULA, range)],
      [{ formula: FORMULA, history: true }, await engine.history(FORMULA)],
    ]) {
      expect(await ask('/query', body)).toMatchObject({ epoch: 1, rows: JSON.parse(toJson(table)) });
      const { response } = await ask('/query', body, ARROW);
      expect(response.headers.get('quantframe-epoch')).toBe('1');
      expect((await fromArrow(await response.arrayBuffer()).collect()).toRows()).toEqual(table.toRows());
    }
  });

  it.each([
    ['{"formula":', 'BAD_JSON', /not JSON/],
    [[], 'BAD_REQUEST', /The body must be of type object/],
    [{}, 'BAD_REQUEST', /formula is missing/],
    [{ formula: 'Close', histroy: true }, 'BAD_REQUEST', /Did you mean history/],
    [{ formula: { a: { kind: 'name' } } }, 'BAD_REQUEST', /formula.a must be of type string/],
    [{ formula: 'Close', from: '2020-01-01' }, 'BAD_REQUEST', /"history": true/],
    [{ formula: 'RSI(Clsoe)' }, 'UNKNOWN_COLUMN', /Did you mean Close/],
    [{ formula: 'Close', at: 'soon' }, 'BAD_OPTION', /soon/],
  ])('refuses %j', async (body, code, message) => {
    const { status, error } = await (await overMarket()).ask('/query', body);
    expect([status, error]).toEqual([400, { code, message: expect.stringMatching(message) }]);
  });

  it('shares an answer until the host program changes the data', async () => {
    const { ask, engine, metrics } = await overMarket();
    const [first] = await Promise.all([1, 2, 3].map(() => ask('/query', { formula: 'Close' })));
    expect(await metrics()).toContain('quantframe_cache_hits_total 2\n');
    await engine.frames.lookup('prices').upsert([bar('ZZ', 2, 5)]);
    const second = await ask('/query', { formula: 'Close' });
    expect([second.epoch, second.rows.at(-1).value]).toEqual([first.epoch + 1, 5]);
  });
});

describe('processors', () => {
  it('get a checked request and one state, and can bind frames for others', async () => {
    const pause = stalling();
    const top = {
      request: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
      async run({ name }, context) {
        await pause.processor.run({}, context);
        const rows = await context.snapshot.history({ [name]: 'Close * 2' });
        await context.frames.bind(name, rows, { id: 'id', time: 'time' });
        return { rows: BigInt(rows.numRows) };
      },
    };
    const { ask, write, values } = await writable({ processors: { top, mine: queryProcessor } });
    const { epoch } = await write('/frames/prices/rows', [bar('A', 1, 1)]);
    expect((await ask('/processors/top', { name: 1 })).error.message).toBe('name must be of type string.');
    const answer = ask('/processors/top', { name: 'twice' });
    await vi.waitUntil(() => pause.calls.length);
    await write('/frames/prices/rows', [bar('A', 2, 7)]);
    pause.go();
    expect(await answer).toMatchObject({ epoch, result: { rows: '1' } });
    expect(await values('twice')).toEqual([2]);
    expect((await ask('/processors/mine', { formula: 'Close' })).rows[0].value).toBe(7);
    expect((await write('/frames/twice/rows', [])).code).toBe('NOT_WRITABLE');
  });

  it('read frames as DataFrames, whose rows are sent within the limits', async () => {
    const processors = {
      high: { request: {}, run: (_, { snapshot }) => snapshot.frame('prices').filter('Close > 1').select('id') },
      large: { request: {}, run: (_, { snapshot }) => snapshot.transform('prices').crossJoin(DataFrame.range(1e9)) },
    };
    const { ask, write } = await writable({ processors });
    await write('/frames/prices/rows', [bar('A', 1, 1), bar('B', 1, 2)]);
    expect((await ask('/processors/high', {})).rows).toEqual([{ id: 'B' }]);
    expect((await ask('/processors/large', {})).code).toBe('TOO_LARGE');
  });

  it('keep an unforeseen error out of the answer, and put it in the log', async () => {
    const { ask, logs } = await serving({ processors: { bad: { request: {}, run: () => JSON.parse('secret') } } });
    const { status, error } = await ask('/processors/bad', {});
    expect([status, error.message.includes('secret')]).toEqual([500, false]);
    expect(logs).toContainEqual(expect.objectContaining({ level: 'error', error: expect.stringContaining('secret') }));
  });
});

describe('snapshots', () => {
  it('hold rows and functions still, until they are released or expire', async () => {
    const { ask, write } = await writable({ limits: { snapshots: 2 } });
    await write('/frames/prices/rows', [bar('A', 1, 1)]);
    await write('/functions', { definition: 'F(x) = x + 1' });
    const [held, brief] = [await ask('/snapshots', {}), await ask('/snapshots', { seconds: 0.5 })];
    expect((await ask('/snapshots', {})).status).toBe(429);
    await write('/frames/prices/rows', [bar('A', 1, 10)]);
    await write('/functions', { definition: 'F(x) = x + 2', replace: true });
    const from = ({ id }) => ask(`/query?snapshot=${id}`, { formula: 'F(Close)' });
    expect(await from(held)).toMatchObject({ epoch: held.epoch, rows: [{ value: 2 }] });
    expect((await ask('/query', { formula: 'F(Close)' })).rows[0].value).toBe(12);
    expect((await ask(`/query?snapshto=${held.id}`, { formula: 'Close' })).status).toBe(400);
    await ask(`/snapshots/${held.id}`, undefined, { method: 'DELETE' });
    expect((await from(held)).status).toBe(410);
    await vi.waitUntil(async () => (await from(brief)).status === 410, 5000);
  });
});

describe('the description', () => {
  it('has every operation, and real answers fit it', async () => {
    const { ask } = await overMarket();
    const { paths } = await ask('/openapi.json');
    const bodies = { '/query': { formula: FORMULA }, '/snapshots': {} };
    for (const path of ['/query', '/snapshots', '/frames', '/functions', '/health', '/ready']) {
      const { responses } = paths[path][bodies[path] ? 'post' : 'get'];
      const { response, code, ...body } = await ask(path, bodies[path]);
      expect(new Validator(responses[200].content['application/json'].schema).validate(body).errors).toEqual([]);
    }
    expect((await ask('/frames')).frames).toMatchObject([{ name: 'prices' }]);
    expect((await ask('/functions')).functions).toContainEqual(expect.objectContaining({ name: 'RSI' }));
    expect(await ask('/query')).toMatchObject({ status: 405, error: { message: '/query takes POST.' } });
    expect((await ask('/frame')).error.message).toMatch(/Did you mean \/frames/);
  });

  it('counts and logs requests', async () => {
    const { ask, metrics, logs } = await overMarket();
    await ask('/query', { formula: 'Close' });
    const text = await metrics();
    expect(text).toContain('quantframe_requests_total{route="/query",status="200"} 1\n');
    expect(text).toContain('quantframe_request_seconds_bucket{route="/query",le="+Inf"} 1\n');
    for (const line of text.trim().split('\n')) expect(line).toMatch(/^# (HELP|TYPE) |^\w+(\{.*\})? [\d.e-]+$/);
    expect(logs).toContainEqual(expect.objectContaining({ event: 'request', route: '/query', status: 200, epoch: 1 }));
  });
});

describe('a schema with references', () => {
  const node = { type: 'object', properties: { size: { $ref: '#/$defs/size' }, next: { $ref: '#/$defs/node' } } };
  const $defs = { size: { type: 'integer', minimum: 1 }, node: { ...node, additionalProperties: false } };
  const serveWith = (request) => serving({ processors: { p: { request, run: () => 1 } } });

  it('refuses a bad body by its key', async () => {
    const { ask } = await serveWith({ $ref: '#/$defs/node', $defs });
    for (const [body, message] of [
      [{ size: 0 }, 'size must be at least 1.'],
      [{ next: { next: { size: 'x' } } }, 'next.next.size must be of type integer.'],
      [{ next: { szie: 1 } }, 'next.szie is not a known key. Did you mean size?'],
      [`${'{"next":'.repeat(9000)}{}${'}'.repeat(9000)}`, 'The body has more than 100 levels.'],
    ]) {
      expect(await ask('/processors/p', body)).toMatchObject({ status: 400, error: { message } });
    }
    expect((await ask('/processors/p', { next: { size: 1 } })).result).toBe(1);
    const { requestBody } = (await ask('/openapi.json')).paths['/processors/p'].post;
    expect(requestBody.content['application/json'].schema.$id).toBe('/processors/p/request');
  });

  it('stops the start-up if one leads nowhere', async () => {
    await expect(serveWith(node)).rejects.toThrow(/refers to #\/\$defs\/size, and lacks it/);
  });
});
