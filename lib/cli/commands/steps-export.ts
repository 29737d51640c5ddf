import { stringify } from 'yaml';
import { outputCap } from '../../models/model.ts';
import { FREE } from '../../models/prices.ts';
import { DEFAULT_MODELS, profileOf } from '../../models/profiles.ts';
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
  const config = {
    [profile.capParameter]: outputCap(model, 'student', REPLY_TOKENS[steps.steps ? 'reasoning' : 'label']),
    ...(profile.takesTemperature && { temperature: 0 }),
    ...(profile.reasoningEffort && { reasoning_effort: profile.reasoningEffort }),
  };
  const json = asPromptfoo(steps, { id: `openai:chat:${id}`, config });
  return { json, text: stringify(json, { lineWidth: 0 }).trimEnd() };
}
