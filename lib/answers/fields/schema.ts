/** Turns a user's JSON Schema into fields, and fields into the schema and the words that a model is sent. */
import { z } from 'zod';
import type { Json } from '../../json.ts';
import { objectSchema } from '../json-reply.ts';

const SCHEMA_LIMITS = { characters: 50_000, fields: 100, depth: 4 };

const Rules = z.object({
  description: z.string().optional(),
  enum: z
    .array(z.union([z.string(), z.number(), z.boolean()]).nullish())
    .min(1)
    .optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  exclusiveMinimum: z.number().optional(),
  exclusiveMaximum: z.number().optional(),
  minLength: z.number().optional(),
  maxLength: z.number().optional(),
  minItems: z.number().optional(),
  maxItems: z.number().optional(),
  pattern: z.string().optional(),
});

const Type = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const Part = z.record(z.string(), z.unknown());
const Node = Rules.extend({
  type: z.union([Type, z.array(Type)], `Give one of ${Type.options.join(', ')}`).optional(),
  format: z.string().optional(),
  properties: Part.optional(),
  required: z.array(z.string()).optional(),
  items: Part.optional(),
  anyOf: z.array(Part).optional(),
  $ref: z.string().optional(),
});
const UNSUPPORTED = ['oneOf', 'allOf', 'not', 'if', 'const', 'prefixItems', 'patternProperties'];

export interface Field extends z.infer<typeof Rules> {
  type: Exclude<z.infer<typeof Type>, 'null'> | 'date';
  /** It may be null or left out. */
  optional: boolean;
  items?: Field;
  fields?: [name: string, field: Field][];
}

/** Its message completes a sentence that starts with where the schema is. */
export class SchemaFault extends Error {}

export function fieldsOf(schema: Record<string, unknown>): [string, Field][] {
  let [count, references] = [0, 0];

  function read(given: unknown, path: string, depth: number, optional: boolean): Field {
    const fault = (cause: string) => new SchemaFault(`${cause}, at ${path || 'the top'}.`);
    if (depth > SCHEMA_LIMITS.depth) throw fault(`nests more than ${SCHEMA_LIMITS.depth} deep`);
    const { data, error } = Node.safeParse(given);
    if (!data)
      throw fault(
        `is not valid (${[...(error.issues[0]?.path ?? []), error.issues[0]?.message].join(': ')})`,
      );
    const { type, format, properties, required = [], items, anyOf, $ref, ...rules } = data;
    const unsupported = UNSUPPORTED.find((keyword) => Object.hasOwn(Object(given), keyword));
    if (unsupported) throw fault(`uses "${unsupported}", which is not supported`);

    // Pydantic writes an enum as a reference, and an optional field as "this or null".
    if ($ref !== undefined || anyOf) {
      if (++references > 2 * SCHEMA_LIMITS.fields)
        throw fault('has references that are too many or circular');
      const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec($ref ?? '') ?? [];
      const options = anyOf?.filter((one) => one.type !== 'null') ?? [Object(schema[section])[name]];
      if (options.length !== 1) throw fault('allows several types, where only one and null are supported');
      if (typeof options[0] !== 'object') throw fault('refers to something that is not in its own $defs');
      return read({ ...options[0], ...rules }, path, depth, optional || (anyOf?.length ?? 0) > 1);
    }

    const types = [type ?? (properties ? 'object' : rules.enum ? typeOfOptions(rules.enum) : [])].flat();
    const [kind, another] = types.filter((one) => one !== 'null');
    if (!kind || another) throw fault('needs one type, such as "type": "string"');
    const field: Field = {
      ...rules,
      type: kind === 'string' && format === 'date' ? 'date' : kind,
      optional: optional || types.includes('null'),
    };
    if (rules.pattern !== undefined && !patternOf(rules.pattern))
      throw fault('has a pattern that is not valid');
    if (kind === 'array') field.items = read(items ?? { type: 'string' }, `${path}[]`, depth + 1, false);
    if (kind !== 'object') return field;

    field.fields = Object.entries(properties ?? {}).map(([name, inner]) => {
      if (++count > SCHEMA_LIMITS.fields)
        throw new SchemaFault(`has more than ${SCHEMA_LIMITS.fields} fields.`);
      return [name, read(inner, path ? `${path}.${name}` : name, depth + 1, !required.includes(name))];
    });
    if (field.fields.length === 0) throw fault('needs "properties" with at least one field');
    return field;
  }

  const { fields } = read(schema, '', 0, false);
  if (!fields) throw new SchemaFault('is not an object. Give it "type": "object" and "properties".');
  if (lengthOf(schema) > SCHEMA_LIMITS.characters || lengthOf(fields) > 2 * SCHEMA_LIMITS.characters)
    throw new SchemaFault(`is longer than ${SCHEMA_LIMITS.characters.toLocaleString('en-US')} characters.`);
  return fields;
}

function lengthOf(value: unknown): number {
  try {
    return JSON.stringify(value).length;
  } catch {
    return Infinity;
  }
}

/** Unicode mode is needed for `\p{L}`, but refuses loose escapes such as `\-`. Undefined if neither mode takes it. */
export function patternOf(pattern: string, flags = 'u'): RegExp | undefined {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return flags ? patternOf(pattern, '') : undefined;
  }
}

/** The type of an enum that states none. */
function typeOfOptions(options: unknown[]): 'number' | 'boolean' | 'string' {
  const areAll = (type: string) => options.every((option) => option === null || typeof option === type);
  return areAll('number') ? 'number' : areAll('boolean') ? 'boolean' : 'string';
}

/** Only types and enums go to a provider, since each supports other rules. The rest are checked on the reply. */
export function askedSchema({ type, optional, enum: options, items, fields }: Field): Record<string, Json> {
  const values = options?.filter((value) => value !== null && value !== undefined);
  const plain = { type: type === 'date' ? 'string' : type };
  const own = fields
    ? objectSchema(Object.fromEntries(fields.map(([name, field]) => [name, askedSchema(field)])))
    : { ...plain, ...(items && { items: askedSchema(items) }), ...(values && { enum: values }) };
  return optional ? { anyOf: [own, { type: 'null' }] } : own;
}

const WORDS = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  date: 'a date, as the text writes it or as YYYY-MM-DD',
  object: 'an object with these fields',
  array: 'a list',
};

function kindOf({ type, enum: options, items }: Field): string {
  if (options)
    return `one of ${options
      .flatMap((value) => value ?? [])
      .map((value) => JSON.stringify(value))
      .join(', ')}`;
  return items ? `a list, each ${kindOf(items)}` : WORDS[type];
}

/** A line for each field, with those of an object below it. */
export function fieldLines(fields: [string, Field][], indent = ''): string[] {
  return fields.flatMap(([name, field]) => {
    const { type: _, enum: __, optional, description, items, fields: inner, ...rules } = field;
    const terms = [kindOf(field), ...Object.entries(rules).map((rule) => rule.join(' '))];
    if (optional) terms.push('or null if the text has none');
    return [
      `${indent}- ${name} (${terms.join(', ')})${description ? `: ${description}` : ''}`,
      ...fieldLines(inner ?? items?.fields ?? [], `${indent}  `),
    ];
  });
}
