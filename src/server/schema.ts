import { dereference, type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import { QuantframeError } from '../errors/error.js';
import { suggest } from '../errors/suggest.js';

/** A JSON Schema, draft 2020-12. */
export type JsonSchema = Readonly<Record<string, unknown>>;

/** An object with these keys and no others. */
export function objectOf(properties: Record<string, JsonSchema>, required: readonly string[] = []): JsonSchema {
  return { type: 'object', properties, required, additionalProperties: false };
}

/** An object with any keys, whose values are alike. */
export function recordOf(values: JsonSchema): JsonSchema {
  return { type: 'object', additionalProperties: values };
}

export const TEXT: JsonSchema = { type: 'string', minLength: 1 };
export const TEXTS: JsonSchema = { type: 'array', items: TEXT };

/** The parts of a schema, by the URIs that references give them. */
type Targets = ReturnType<typeof dereference>;

function segmentsOf(pointer: string): string[] {
  const steps = decodeURIComponent(pointer).split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The errors go from the outside in, so the last one is the cause. */
function explain(schema: Schema, targets: Targets, errors: readonly OutputUnit[], whole: string): string {
  const cause = errors.at(-1) as OutputUnit;
  const path = segmentsOf(cause.instanceLocation);
  const key = path.join('.') || whole;
  const unknown = cause.keyword === 'false';
  const steps = segmentsOf(errors.at(unknown ? -2 : -1)?.keywordLocation ?? '#').slice(0, -1);
  const inside = (outer: Schema | undefined, step: string) =>
    step === '$ref' && outer?.__absolute_ref__ ? targets[outer.__absolute_ref__] : outer?.[step];
  const rule: Schema = Object(steps.reduce(inside, schema));
  if (unknown) return `${key} is not a known key. ${suggest(path.at(-1) ?? '', Object.keys(rule.properties ?? {}))}`;
  const wanted: Record<string, () => string> = {
    required: () => `${[...path, /"(.*)"/.exec(cause.error)?.[1]].join('.')} is missing.`,
    type: () => `${key} must be of type ${[rule.type].flat().join(' or ')}.`,
    enum: () => `${key} must be one of ${rule.enum?.join(', ')}.`,
    minimum: () => `${key} must be at least ${rule.minimum}.`,
    maximum: () => `${key} must be at most ${rule.maximum}.`,
    exclusiveMinimum: () => `${key} must be more than ${rule.exclusiveMinimum}.`,
    minLength: () => `${key} must have at least ${rule.minLength} character${rule.minLength === 1 ? '' : 's'}.`,
  };
  return (cause.keyword in rule && wanted[cause.keyword]?.()) || `${key}: ${cause.error}`;
}

const MAX_DEPTH = 100;

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** Gives a check that throws `code`, naming the key at fault. `whole` is what to call the value itself. */
export function checker<T>(schema: JsonSchema, code = 'BAD_REQUEST', whole = 'The body'): (value: unknown) => T {
  const own: Schema = structuredClone(schema);
  const targets = dereference(own);
  for (const part of Object.values(targets)) {
    const { $ref, __absolute_ref__: uri } = Object(part) as Schema;
    if (uri && !(uri in targets))
      throw new QuantframeError('BAD_OPTION', `A JSON Schema refers to ${$ref}, and lacks it.`);
  }
  const validator = new Validator(own, '2020-12');
  return (value) => {
    // A schema that refers to itself follows a value as deep as that goes.
    if (isDeeperThan(MAX_DEPTH, value)) throw new QuantframeError(code, `${whole} has more than ${MAX_DEPTH} levels.`);
    const { valid, errors } = validator.validate(value);
    if (valid) return value as T;
    throw new QuantframeError(code, explain(own, targets, errors, whole));
  };
}
