import { type JsonSchema, objectOf } from '../schema.js';
import type { HttpRoute } from './route.js';

const STRING = { type: 'string' };
const BEGAN = { const: true, description: 'A processor that is not pure had started, and may have had effects.' };
const FAILURE = objectOf({ error: objectOf({ code: STRING, message: STRING, began: BEGAN }, ['code', 'message']) }, [
  'error',
]);
const SECURITY = { open: [], read: [{}, { token: [] }], write: [{ writeToken: [] }] };
const AFTER = {
  name: 'Quantframe-After',
  in: 'header',
  description: 'Pairs of LOG=EPOCH with commas between. The answer is no older, or else is a 503.',
  schema: STRING,
};
const HEADERS = {
  'Quantframe-Rows': {
    description: 'The rows of a table that is sent without a Content-Length.',
    schema: { type: 'integer' },
  },
  'Quantframe-Epoch': { description: 'The epoch of the answer.', schema: { type: 'integer' } },
  'Quantframe-Log': { description: 'The log that numbers the epochs. Replicas share one.', schema: STRING },
};

/** A reference within a schema would start from the whole document, unless the schema has an `$id`. */
function contentOf(schemas: Readonly<Record<string, JsonSchema>>, $id?: string): object {
  const embedded = (schema: JsonSchema) => (JSON.stringify(schema).includes('"$ref"') ? { $id, ...schema } : schema);
  return Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema: embedded(schema) }]));
}

function operationOf({ method, path, summary, access = 'read', query = {}, takes, gives }: HttpRoute): object {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({ name, in: 'path', required: true }));
  const inQuery = Object.entries(query).map(([name, description]) => ({ name, in: 'query', description }));
  const parameters = [...inPath, ...inQuery].map((parameter) => ({ ...parameter, schema: STRING }));
  return {
    operationId: method + path.replace(/[/{}.]+/g, '_').replace(/_$/, ''),
    summary,
    security: SECURITY[access],
    parameters: access === 'open' ? parameters : [...parameters, AFTER],
    requestBody: takes && { required: true, content: contentOf(takes, `${path}/request`) },
    responses: {
      200: { description: 'Success.', headers: HEADERS, content: contentOf(gives) },
      default: { description: 'A refusal or a failure.', content: contentOf({ 'application/json': FAILURE }) },
    },
  };
}

/** The OpenAPI document of some routes. */
export function openApi(routes: readonly HttpRoute[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) (paths[route.path] ??= {})[route.method] = operationOf(route);
  const bearer = { type: 'http', scheme: 'bearer' };
  return {
    openapi: '3.1.0',
    info: { title: 'quantframe', version: '1', description: 'Formulas over many time series.' },
    paths,
    components: { securitySchemes: { token: bearer, writeToken: bearer } },
  };
}
