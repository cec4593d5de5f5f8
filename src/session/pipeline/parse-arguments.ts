import { z } from 'zod';
import { invalidCall } from '../../common/failure.js';
import { isRecord } from '../../common/is-record.js';
import { clip } from '../../common/text.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const SHOWN_ISSUES = 5;
const DEEPEST_NESTING = 64;
const MAX_VALUES = 100_000;

/** The JSON Schema that a model is shown: flat, open to extra keys, and with nothing that only costs tokens. */
export function schemaOf(input: z.ZodObject): Record<string, unknown> {
  const schema = z.toJSONSchema(input, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }): void {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
    },
  });
  const { $schema: _dialect, ...plain } = JSON.parse(JSON.stringify(schema));
  return plain;
}

/** Checks a call's arguments, forgiving what models commonly send. */
export function parseArguments(
  tool: { name: string; input: z.ZodObject; hasOwnSchema?: boolean },
  schema: JsonSchema,
  given: unknown,
  mostChars: number,
): Record<string, unknown> {
  requireWithinLimits(tool.name, given, mostChars);
  const args = forgive(given === '' ? {} : (given ?? {}), { ...schema, type: 'object' }, tool.hasOwnSchema);
  // JSON that came inside a string has only now shown its shape.
  requireWithinLimits(tool.name, args, Number.POSITIVE_INFINITY);
  const valid = `${tool.name} takes ${signatureOf(schema)}.`;
  if (!isRecord(args)) throw invalidCall(`The arguments must be a JSON object. ${valid}`);
  const parsed = tool.input.safeParse(args, { reportInput: true });
  if (parsed.success) return parsed.data;
  throw invalidCall(
    `Invalid arguments: ${parsed.error.issues.slice(0, SHOWN_ISSUES).map(describe).join('; ')}. ${valid}`,
  );
}

/** Drops a `null` that the schema refuses, and turns `"true"`, `"3"`, `3` or JSON in a string into the type that the schema asks for. */
function forgive(value: unknown, schema: JsonSchema | boolean | undefined, isOpen = false): unknown {
  if (typeof schema !== 'object' || value === null) return value;
  const { type, items, properties = {} } = schema;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  const isScalar = type === 'boolean' || type === 'number' || type === 'integer';
  if (isScalar) return typeof value === 'string' ? decoded(value.toLowerCase()) : value;
  const inner = typeof value === 'string' && /^\s*[[{]/.test(value) ? decoded(value) : value;
  if (type === 'array') {
    return (Array.isArray(inner) ? inner : [inner]).map((item) =>
      forgive(item, Array.isArray(items) ? undefined : items, isOpen),
    );
  }
  if (type !== 'object' || !isRecord(inner)) return value;
  // Our own tools take no other keys, and their schemas leave that unsaid.
  const takesOthers = isOpen || schema.additionalProperties !== undefined;
  const takesNull = (key: string): boolean =>
    Object.hasOwn(properties, key) ? !refusesNull(properties[key]) : takesOthers;
  const present = Object.entries(inner).filter(([key, item]) => (item === null ? takesNull(key) : item !== undefined));
  return Object.fromEntries(present.map(([key, item]) => [key, forgive(item, properties[key], isOpen)]));
}

function refusesNull(schema: JsonSchema | boolean | undefined): boolean {
  if (typeof schema !== 'object' || schema.nullable || schema.enum?.includes(null)) return false;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.every(refusesNull);
  return schema.type === undefined ? schema.enum !== undefined : ![schema.type].flat().includes('null');
}

function decoded(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Stops at the first limit that is passed, so that no value, not even a cycle, costs more than the limits do. */
function requireWithinLimits(tool: string, args: unknown, mostChars: number): void {
  const over = (limit: string): Error =>
    invalidCall(`The arguments of ${tool} are over the limit of ${limit}. Send less at a time.`);
  let chars = 0;
  let values = 0;
  const measure = (value: unknown, depth: number): void => {
    chars += typeof value === 'string' ? value.length : 0;
    if (chars > mostChars) throw over(`${mostChars} characters`);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
    if (depth === DEEPEST_NESTING) throw over(`${DEEPEST_NESTING} levels of nesting`);
    const items = Array.isArray(value) ? value : Object.values(value);
    values += items.length;
    if (values > MAX_VALUES) throw over(`${MAX_VALUES} values`);
    if (items !== value) measure(Object.keys(value).join(''), depth);
    for (const item of items) measure(item, depth + 1);
  };
  measure(args, 0);
}

function describe(issue: z.core.$ZodIssue): string {
  const path = z.core.toDotPath(issue.path);
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${path} is required`;
  const problem =
    issue.code === 'unrecognized_keys'
      ? `unknown argument ${clip(issue.keys.join(', '), 100)}`
      : issue.message.replace(/^Invalid (?:input|option): /, '');
  return path ? `${clip(path, 100)}: ${problem}` : problem;
}

function signatureOf({ properties = {}, required = [] }: JsonSchema): string {
  const names = Object.keys(properties).map((name) => (required.includes(name) ? `${name} (required)` : name));
  return names.join(', ') || 'no arguments';
}
