import { z } from 'zod';
import { TaskSettings } from '../../answers/task.ts';
import { NAMED_PROCEDURE, namedProcedure } from '../../engine/named-procedure.ts';
import { DataFile, fileName, requestFor, someText } from '../../engine/requests.ts';
import { InputError } from '../../errors.ts';
import { InlineRows } from '../../files/inline-rows.ts';
import { StepsFile, Taught } from '../../procedures/procedure.ts';
import { StepsObject, stepsFrom } from '../../procedures/steps-file.ts';
import type { Store } from '../../store/store.ts';

export const FileOrRows = DataFile.extend({ file: fileName.optional(), rows: InlineRows.optional() }).refine(
  ({ file, rows }) => (file === undefined) !== (rows === undefined),
  'Give one of file and rows',
);

export const ClassifyRequest = requestFor('classify', {
  data: FileOrRows,
  ...NAMED_PROCEDURE,
  ...TaskSettings.shape,
  task: someText.optional(),
  ...Taught.partial().shape,
  steps: z.union([...Taught.shape.steps.options, StepsObject]).optional(),
  confidence: z.boolean().optional(),
  unsure: z.enum(['teacher', 'blank']).optional(),
  reasoning: z.boolean().optional(),
  batchApi: z.boolean().optional(),
});
export type ClassifyRequest = z.infer<typeof ClassifyRequest>;

function checkAlone(request: object, source: string): void {
  const [field] =
    Object.entries(request).find(
      ([name, value]) => value !== undefined && Object.hasOwn(StepsFile.shape, name),
    ) ?? [];
  if (field) throw new InputError('invalid_request', `${source} decides "${field}". Leave that out.`);
}

/** Spells out a stored procedure, or a whole steps file, as the request's own fields. */
export async function withProcedure(request: ClassifyRequest, store: Store): Promise<ClassifyRequest> {
  const named = await namedProcedure(store, 'steps', request);
  if (named) {
    checkAlone(request, 'A stored procedure');
    const { confidence = named.content.confidence, unsure = named.content.unsure } = request;
    return { ...request, ...named.models, ...stepsFrom(named.content.steps), confidence, unsure };
  }
  const { steps, ...others } = request;
  if (typeof steps !== 'object') return request;
  checkAlone(others, 'A steps file');
  return { ...others, ...stepsFrom(steps) };
}
