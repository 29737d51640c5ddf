import { stringify } from 'yaml';
import { requestFor } from '../../models/client/request.ts';
import { FREE } from '../../models/prices.ts';
import { DEFAULT_MODELS, parametersOf, profileOf } from '../../models/providers/openai/parameters.ts';
import { asPrompt, asPromptfoo, templateOf } from '../../procedures/export.ts';
import { REPLY_TOKENS } from '../../procedures/prompt.ts';
import { readStepsFile } from '../../procedures/steps-file.ts';
import type { Outcome } from '../outcome.ts';

export async function exportSteps(
  path: string,
  flags: { format: string; student?: string },
): Promise<Outcome> {
  const steps = await readStepsFile(path);
  if (flags.format === 'prompt') return { json: { messages: templateOf(steps) }, text: asPrompt(steps) };

  const id = flags.student ?? DEFAULT_MODELS.student;
  const profile = profileOf(id, 'student');
  const model = { id, profile, price: FREE, endpoint: { name: 'default', baseUrl: '' } };
  const replyTokens = REPLY_TOKENS[steps.steps ? 'reasoning' : 'label'];
  const config = parametersOf(profile, requestFor(model, 'student', { messages: [], replyTokens }));
  const json = asPromptfoo(steps, { id: `openai:chat:${id}`, config });
  return { json, text: stringify(json, { lineWidth: 0 }).trimEnd() };
}
