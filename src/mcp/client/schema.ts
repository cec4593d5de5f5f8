import { z } from 'zod';
import { isRecord } from '../../common/is-record.js';

type Schema = Record<string, unknown>;

const COMBINATORS = ['oneOf', 'anyOf', 'allOf'] as const;
/** Keywords whose value is a schema or a list of them, and those whose value maps names to schemas. */
const HOLD_SCHEMAS = ['items', 'prefixItems', 'additionalProperties', ...COMBINATORS];
const NAME_SCHEMAS = ['properties', 'patternProperties', '$defs', 'definitions'];
const IS_OF_TYPE: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
};

/** A server's schema in a form that model vendors take. They refuse a whole request for one tool that is not in it. */
export function acceptableSchema(schema: Schema): Schema {
  const { oneOf, anyOf, allOf, not: _not, enum: _enum, ...root } = withItems(schema);
  const branchesOf = (list: unknown): Schema[] =>
    (Array.isArray(list) ? list : []).filter(isRecord).map((branch) => resolved(branch, root));
  const [always, choices] = [
    [resolved(root, root), ...branchesOf(allOf)],
    [...branchesOf(oneOf), ...branchesOf(anyOf)],
  ];
  if (always.length === 1 && choices.length === 0 && !root.$ref) return root;

  const properties: Record<string, unknown[]> = {};
  for (const [name, property] of [...always, ...choices].flatMap((each) => Object.entries(each.properties ?? {}))) {
    const known = Object.hasOwn(properties, name) ? (properties[name] ?? []) : [];
    if (!known.some((other) => JSON.stringify(other) === JSON.stringify(property)))
      properties[name] = [...known, property];
  }
  const inEveryChoice = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((each) => requiredOf(each).includes(name)),
  );
  const forms = choices.map((each) => requiredOf(each).join(' and ')).filter(Boolean);
  const { $ref: _ref, ...rest } = root;
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(
      Object.entries(properties).map(([name, all]) => [name, all.length > 1 ? { anyOf: all } : all[0]]),
    ),
    required: [...new Set([...always.flatMap(requiredOf), ...inEveryChoice])],
    ...(forms.length > 1 && {
      description: [root.description, `Give ${forms.join(', or ')}.`].filter(Boolean).join(' '),
    }),
  };
}

/**
 * Checks only that required arguments are there and of their plain type, and changes no value. The server's schema
 * decides the rest: another validator would differ from it on patterns, formats and defaults.
 */
export function validatorFor(schema: Schema): z.ZodObject {
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const fields = [...new Set([...Object.keys(properties), ...requiredOf(schema)])].map((name) => {
    const { type } = Object(properties[name]) as Schema;
    const fits = typeof type === 'string' && Object.hasOwn(IS_OF_TYPE, type) ? IS_OF_TYPE[type] : undefined;
    const field = z
      .unknown()
      .refine((value) => value === undefined || value === null || (fits?.(value) ?? true), `expected ${type}`);
    return [
      name,
      requiredOf(schema).includes(name)
        ? field.refine((value) => value !== undefined, 'is required')
        : field.optional(),
    ];
  });
  return z.looseObject(Object.fromEntries(fields));
}

function requiredOf({ required }: Schema): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
}

function resolved(schema: Schema, root: Schema): Schema {
  const [, group = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(String(schema.$ref)) ?? [];
  const target: unknown = Object(root[group])[name];
  return isRecord(target) ? target : schema;
}

function withItems(schema: Schema): Schema {
  const inner = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inner) : isRecord(value) ? withItems(value) : value;
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (HOLD_SCHEMAS.includes(keyword)) return [keyword, inner(value)];
    if (!NAME_SCHEMAS.includes(keyword) || !isRecord(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, inner(each)]))];
  });
  const lacksItems = [schema.type].flat().includes('array') && schema.items === undefined;
  return { ...Object.fromEntries(entries), ...(lacksItems && { items: {} }) };
}
