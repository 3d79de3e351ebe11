import { ARROW_TYPE, JSON_TYPE } from '../http/exchange.js';
import type { RowsRequest } from '../live/row-stream.js';
import type { Processor } from '../processors/processor.js';
import { BY_TIME, FORMULA, FRAME, MAX_AGE, SCREEN } from '../processors/query.js';
import { checker, type JsonSchema, objectOf } from '../schema.js';
import { EPOCH, type HttpRoute, jsonWith, OBJECTS, type RouteCall } from './route.js';

const ANSWER = { type: 'object', properties: { epoch: EPOCH, rows: OBJECTS, result: {} }, required: ['epoch'] };
const AFTER = { type: 'string', description: 'The id of the last event received. Only later ones are sent.' };
const ON = { enum: ['change', 'close'], description: 'With close, each event has the rows of one closed bar.' };
const HISTORY = { type: 'boolean', description: 'Asks for the history, and then the rows that change.' };
const LIVE = objectOf(
  { formula: FORMULA, frame: FRAME, maxAge: MAX_AGE, ...SCREEN, ...BY_TIME, on: ON, history: HISTORY, after: AFTER },
  ['formula'],
);
const EVENTS = {
  'text/event-stream': {
    type: 'string',
    description: 'The data of each event is { epoch, rows }, with bar for closes and reset for a history.',
  },
};
const BOOLEANS = new Map([
  ['true', true],
  ['false', false],
]);
const LIFE = objectOf({ seconds: { type: 'number', exclusiveMinimum: 0, default: 60 } });
const checkLive = checker<RowsRequest>(LIVE);
const manyOf = (items: JsonSchema) =>
  objectOf({ subscriptions: { type: 'array', items, minItems: 1 } }, ['subscriptions']);
// Each entry is checked on its own, so that a bad one does not fail the rest.
const checkMany = checker<{ subscriptions: unknown[] }>(manyOf({}));
const checkLife = checker<{ seconds?: number }>(LIFE);

/** The route of a processor. */
export function processorRoute(path: string, name: string, processor: Processor): HttpRoute {
  const check = checker(processor.request);
  return {
    method: 'post',
    path,
    summary: processor.description ?? `Runs the processor ${name}.`,
    access: processor.writes ? 'write' : 'read',
    query: { snapshot: 'The id of a snapshot to read instead of the newest data.' },
    takes: { [JSON_TYPE]: processor.request },
    gives: { [JSON_TYPE]: ANSWER, [ARROW_TYPE]: {} },
    async handle({ exchange, parameters: { snapshot }, services: { dispatcher, snapshots } }) {
      const pinned = snapshot === undefined ? undefined : snapshots.get(snapshot).hold();
      await dispatcher.answer({ name, processor, check }, exchange, pinned).finally(() => pinned?.release());
    },
  };
}

function subscribe({ exchange, services }: RouteCall, request: unknown): Promise<void> {
  const after = exchange.request.headers['last-event-id']?.toString();
  return services.subscriptions.serveOne(exchange, { ...checkLive(request), ...(after && { after }) });
}

/** Subscriptions and snapshots. */
export const STATE_ROUTES: readonly HttpRoute[] = [
  {
    method: 'post',
    path: '/subscribe',
    summary: 'Sends the newest values of formulas, now and after each change.',
    takes: { [JSON_TYPE]: LIVE },
    gives: EVENTS,
    handle: async (call) => subscribe(call, await call.exchange.jsonBody()),
  },
  {
    method: 'get',
    path: '/subscribe',
    summary: 'Does the same for one formula, in the form that EventSource can ask for.',
    query: {
      formula: 'The formula.',
      frame: FRAME.description,
      maxAge: MAX_AGE.description,
      where: 'Only the rows where this formula is true.',
      sort: 'Columns to order the rows by.',
      limit: 'The most rows to give.',
      ids: 'Only these ids, with commas between them.',
      on: ON.description,
      history: HISTORY.description,
      after: AFTER.description,
    },
    gives: EVENTS,
    handle(call) {
      const { maxAge, limit, ids, history, ...rest } = call.parameters;
      // A query string has only text, in which a number is its digits.
      const numberIn = (text: string) => (Number.isNaN(+text) ? text : +text);
      return subscribe(call, {
        ...rest,
        ...(maxAge && { maxAge: numberIn(maxAge) }),
        ...(limit && { limit: numberIn(limit) }),
        ...(ids && { ids: ids.split(',') }),
        ...(history && { history: BOOLEANS.get(history) ?? history }),
      });
    },
  },
  {
    method: 'post',
    path: '/subscriptions',
    summary: 'Does the same for several subscriptions, in events that are named by their index.',
    takes: { [JSON_TYPE]: manyOf(LIVE) },
    gives: EVENTS,
    async handle({ exchange, services }) {
      const { subscriptions } = checkMany(await exchange.jsonBody());
      await services.subscriptions.serveMany(exchange, subscriptions, checkLive);
    },
  },
  {
    method: 'post',
    path: '/snapshots',
    summary: 'Holds the present epoch for later requests.',
    takes: { [JSON_TYPE]: LIFE },
    gives: jsonWith({ epoch: EPOCH, id: { type: 'string' }, expires: { type: 'string', format: 'date-time' } }),
    async handle({ exchange, services: { snapshots, versions } }) {
      const { seconds } = checkLife(await exchange.jsonBody());
      return { epoch: versions.current.epoch, ...snapshots.add(versions.current, seconds) };
    },
  },
  {
    method: 'delete',
    path: '/snapshots/{id}',
    summary: 'Releases a snapshot, if it is still held.',
    gives: jsonWith({}),
    handle({ parameters, services }) {
      services.snapshots.release(parameters.id as string);
      return {};
    },
  },
];
