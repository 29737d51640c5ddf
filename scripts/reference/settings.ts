import { z } from 'zod';
import { experimentSchema } from '../../lib/features/experiment/spec.ts';
import { Config } from '../../lib/models/config.ts';

type Schema = z.core.JSONSchema.JSONSchema;

/** The fields of an object, or of each object in a list or a map. */
function fieldsOf({ properties, items, additionalProperties }: Schema): Record<string, Schema> {
  const inner = items ?? additionalProperties;
  return (
    (properties as Record<string, Schema>) ?? (typeof inner === 'object' ? fieldsOf(inner as Schema) : {})
  );
}

/** A field with no description is named on its parent's line, or at the end of its parent's list. */
function linesOf(schema: Schema, indent = ''): string[] {
  const fields = Object.entries(fieldsOf(schema));
  const lines = fields.flatMap(([name, field]) => {
    if (!field.description) return [];
    const choices = field.enum ? ` One of ${field.enum.map((one) => `\`${one}\``).join(', ')}.` : '';
    const hasDescribed = Object.values(fieldsOf(field)).some((inner) => inner.description);
    return [
      `${indent}- \`${name}\`: ${field.description}${choices}`,
      ...(hasDescribed ? linesOf(field, `${indent}  `) : []),
    ];
  });
  const others = fields.filter(([name, field]) => !field.description && name !== 'version');
  const names = others.map(([name]) => `\`${name}\``).join(', ');
  return others.length > 0 ? [...lines, `${indent}- ${names}: As the flags of those names.`] : lines;
}

const listOf = (schema: z.ZodType, io: 'input' | 'output') =>
  linesOf(z.toJSONSchema(schema, { io, unrepresentable: 'any' })).join('\n');

export const configReference = (): string => listOf(Config, 'input');

export function experimentReference(): string {
  const path = z.any();
  const paths = { file: path, steps: path, script: path, classes: path, schema: path, planner: path };
  return listOf(experimentSchema(paths), 'output');
}
