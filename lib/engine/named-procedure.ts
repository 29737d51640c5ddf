import { InputError } from '../errors.ts';
import { type Content, contentOf, needProcedure, VersionNumber } from '../procedures/stored.ts';
import type { Store } from '../store/store.ts';
import { type RequestSettings, someText } from './requests.ts';

/** The fields by which a run's request names a stored procedure. */
export const NAMED_PROCEDURE = {
  procedure: someText.optional().describe('The name of a stored procedure.'),
  version: VersionNumber.optional().describe('Of `procedure`. Default: the one that answers.'),
};

const COMMANDS = { steps: 'classify', script: 'script run' };

/** The stored procedure that a request names, if it names one, with the models that the run should then use. */
export async function namedProcedure(
  store: Store,
  kind: keyof typeof COMMANDS,
  request: RequestSettings & { procedure?: string; version?: number },
): Promise<{ content: Content; models: RequestSettings } | undefined> {
  const { procedure: name } = request;
  if (name === undefined) {
    if (request.version === undefined) return undefined;
    const fix = 'Name the procedure too. To send a whole steps file, make it the value of "steps".';
    throw new InputError('invalid_request', `"version" is that of a stored procedure. ${fix}`);
  }
  const { version } = await needProcedure(store, name, request.version);
  if (version.kind !== kind) {
    const message = `Procedure ${name} holds ${kind === 'steps' ? 'a script' : 'steps'}. Run it with the command "${COMMANDS[version.kind]}".`;
    throw new InputError('invalid_procedure', message);
  }
  const content = await contentOf(store, name, version);
  const { student = content.student, teacher = content.teacher, prices = [] } = request;
  return { content, models: { student, teacher, prices: [...(content.prices ?? []), ...prices] } };
}
