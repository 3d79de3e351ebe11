import { type HttpExchange, JSON_TYPE } from '../http/exchange.js';
import type { JsonSchema } from '../schema.js';
import type { Services } from '../services.js';

/** What a route's handler is given. */
export interface RouteCall {
  readonly exchange: HttpExchange;
  /** The parameters of the path and of the query string. */
  readonly parameters: Readonly<Record<string, string | undefined>>;
  /** Reading this throws until the server is ready. */
  readonly services: Services;
}

/** One operation: what the router needs, and what the OpenAPI document says. */
export interface HttpRoute {
  readonly method: 'get' | 'post' | 'delete';
  /** With parameters in braces. */
  readonly path: string;
  readonly summary: string;
  /** The default is `read`. `open` needs no token and works before the server is ready. */
  readonly access?: 'open' | 'read' | 'write';
  /** The query string's parameters, with their descriptions. */
  readonly query?: Readonly<Record<string, string>>;
  /** By media type. */
  readonly takes?: Readonly<Record<string, JsonSchema>>;
  readonly gives: Readonly<Record<string, JsonSchema>>;
  /** Gives an object to send as JSON, or else answers by itself. */
  handle(call: RouteCall): unknown;
}

/** A JSON body that has at least these keys. */
export function jsonWith(properties: Record<string, JsonSchema>): Record<string, JsonSchema> {
  return { [JSON_TYPE]: { type: 'object', properties, required: Object.keys(properties) } };
}

export const EPOCH: JsonSchema = { type: 'integer', description: 'The state of the data that this is about.' };
export const OBJECTS: JsonSchema = { type: 'array', items: { type: 'object' } };
