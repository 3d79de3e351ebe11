import { signatureOf } from '../../expr/declaration.js';
import { ARROW_TYPE, JSON_TYPE } from '../http/exchange.js';
import { checkLength } from '../processors/query.js';
import { checker, objectOf, TEXT } from '../schema.js';
import type { FunctionWrite } from '../state/posted-functions.js';
import type { Write } from '../state/server-state.js';
import { EPOCH, type HttpRoute, jsonWith, OBJECTS, type RouteCall } from './route.js';

const FUNCTION = objectOf(
  {
    definition: { ...TEXT, examples: ['MOMENTUM(x, n = 20) = x / LAG(x, n) - 1'] },
    description: { type: 'string', maxLength: 2000 },
    replace: { type: 'boolean' },
  },
  ['definition'],
);
const CHANGE = {
  anyOf: [
    OBJECTS,
    { type: 'object', properties: { upsert: OBJECTS, delete: OBJECTS, advance: { type: ['string', 'number'] } } },
  ],
};
const checkFunction = checker<Omit<FunctionWrite, 'kind'>>(FUNCTION);

/** Once a write has begun, neither the clock nor a lost client stops it, so a refusal always means that it did not. */
async function write({ exchange, services }: RouteCall, entry: Write) {
  return { epoch: await services.writes.run(exchange.signal, () => services.wal.write(entry)) };
}

/** Listing and changing frames and functions. */
export const REGISTRY_ROUTES: readonly HttpRoute[] = [
  {
    method: 'get',
    path: '/frames',
    summary: 'Lists the frames, with their columns, metadata and newest bad messages.',
    gives: jsonWith({ epoch: EPOCH, frames: OBJECTS }),
    handle({ services }) {
      const { engine, current } = services.versions;
      const frames = engine.frames.list().map((frame) => ({
        ...frame.describe(),
        leftOut: frame.badMessages.map(({ partition, offset, error }) => ({ partition, offset, error: error.message })),
      }));
      return { epoch: current.epoch, frames };
    },
  },
  {
    method: 'post',
    path: '/frames/{name}/rows',
    summary: 'Adds, revises or deletes rows, or adds ticks to bars, all or none. They are durable before the reply.',
    access: 'write',
    takes: { [JSON_TYPE]: CHANGE, [ARROW_TYPE]: {} },
    gives: jsonWith({ epoch: EPOCH }),
    async handle(call) {
      const frame = call.parameters.name as string;
      call.services.state.checkWritable(frame);
      return write(call, { kind: 'rows', frame, body: await call.exchange.body() });
    },
  },
  {
    method: 'get',
    path: '/functions',
    summary: 'Lists the functions that formulas can call.',
    gives: jsonWith({ epoch: EPOCH, functions: OBJECTS }),
    handle({ services }) {
      const { engine, current } = services.versions;
      const functions = engine.functions.list().map((declaration) => {
        const { name, category, description, example, outputs } = declaration;
        return { name, signature: signatureOf(declaration), category, description, example, outputs };
      });
      return { epoch: current.epoch, functions };
    },
  },
  {
    method: 'post',
    path: '/functions',
    summary: 'Binds a function, written as a formula. It is durable before the reply.',
    access: 'write',
    takes: { [JSON_TYPE]: FUNCTION },
    gives: jsonWith({ epoch: EPOCH }),
    async handle(call) {
      const request = { kind: 'function', ...checkFunction(await call.exchange.jsonBody()) } as const;
      checkLength({ formula: request.definition }, call.exchange.limits);
      call.services.state.functions.checkName(request);
      return write(call, request);
    },
  },
];
