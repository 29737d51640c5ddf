import { z } from 'zod';
import { InputError } from '../errors.ts';
import { Budget, Concurrency } from '../models/config.ts';

export const someText = z.string().trim().min(1);
export const wholeNumber = (least: number, most: number) => z.number().int().min(least).max(most).optional();
/** Where a page starts. */
export const cursor = (form: RegExp) =>
  z.string().regex(form).optional().describe('The `next` of the page before.');

const name = someText.max(200);
const column = z.union([name, z.number().transform(String)]);
export const Columns = z.object({
  textColumns: z.array(column).min(1).optional(),
  labelColumn: column.optional(),
  header: z.boolean().optional(),
});

/** A path on this machine; through the API, the id of an upload. */
export const fileName = z.string().min(1);
export const DataFile = z.strictObject({ file: fileName, ...Columns.shape });
export type DataFile = z.infer<typeof DataFile>;

/** The same data, under another name for its file. */
export async function withFile(
  data: DataFile,
  replace: (file: string) => Promise<string>,
): Promise<DataFile> {
  return { ...data, file: await replace(data.file) };
}

/** What every request may say about models and money. */
export const RequestSettings = z.object({
  teacher: someText.optional(),
  student: someText.optional(),
  budget: Budget.optional(),
  /** Each is `MODEL=IN/OUT`, in dollars per million tokens. */
  prices: z.array(z.string()).optional(),
  concurrency: Concurrency.optional(),
  /** False asks afresh rather than reusing other runs' replies. */
  cache: z.boolean().optional(),
  /** Ask at the flex tier, where a model has one. */
  flex: z.boolean().optional(),
});
export type RequestSettings = z.infer<typeof RequestSettings>;

/** The schema of one command's request. */
export const requestFor = <Command extends string, Fields extends z.ZodRawShape>(
  command: Command,
  fields: Fields,
) => z.strictObject({ command: z.literal(command), ...fields, ...RequestSettings.shape });

export const ResumeRequest = z.strictObject({
  /** The new total, with what is already spent. */
  budget: Budget.optional(),
  /** Also try again the rows and calls that failed because of their prompt. */
  failed: z.boolean().optional(),
  concurrency: Concurrency.optional(),
});
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export function invalidRequest({ issues }: z.core.$ZodError): InputError {
  const lines = issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  return new InputError('invalid_request', lines.join('\n'));
}

export function checked<T>(schema: z.ZodType<T>, given: unknown): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw invalidRequest(result.error);
}
