import { z } from 'zod';
import { readSettingsFile } from './settings-file.ts';

export function readSchemaFile(path: string): Promise<Record<string, unknown>> {
  const form =
    'A schema is JSON or YAML, such as {"type": "object", "properties": {"total": {"type": "number"}}}.';
  return readSettingsFile(path, z.record(z.string(), z.unknown()), {
    code: 'invalid_schema',
    form,
    newest: Infinity,
  });
}
