import { checkKeys, chooseModels, type ModelSetup } from '../../engine/prepare.ts';
import type { Run } from '../../engine/run.ts';
import { InputError } from '../../errors.ts';
import { namesTeacher } from '../../lwt/options.ts';
import { parseScript } from '../../lwt/parse.ts';
import type { Script } from '../../lwt/script.ts';
import { nameInConfig } from '../../models/model.ts';
import { checkProcedure, modelsOf, thresholdWarnings } from '../../procedures/check.ts';
import type { Procedure } from '../../procedures/procedure.ts';
import { stepsFrom } from '../../procedures/steps-file.ts';
import type { Content } from '../../procedures/stored.ts';

interface Ready {
  /** By role. */
  models: Run['models'];
  /** The student's and the teacher's, by which they can be chosen again. */
  names: Pick<Content, 'student' | 'teacher'>;
  warnings: string[];
}
export type OpenSteps = Ready & { kind: 'steps'; procedure: Procedure };
export type OpenScript = Ready & { kind: 'script'; script: Script; text: string };

async function ready(setup: ModelSetup, keys: string[], content: Partial<Content>): Promise<Ready> {
  const { models: byKey, warnings } = await chooseModels(setup, keys, content);
  const models = Object.fromEntries(Object.entries(byKey).map(([key, model]) => [key.split(':')[0], model]));
  checkKeys(setup, models);
  const { student, teacher } = models;
  return {
    models,
    names: { student: nameInConfig(student), teacher: teacher && nameInConfig(teacher) },
    warnings,
  };
}

/** Checks a version's content and chooses its models, so that it is ready to answer. */
export async function openContent(
  setup: ModelSetup,
  content: Partial<Content>,
): Promise<OpenSteps | OpenScript> {
  const { steps, script: text, confidence, unsure } = content;
  if (text === undefined) {
    const procedure = checkProcedure(
      { ...stepsFrom(steps), confidence: confidence ?? true, unsure },
      'the steps',
    );
    const open = await ready(setup, modelsOf(procedure), content);
    open.warnings.push(...thresholdWarnings(procedure, open.models.student?.id ?? ''));
    return { ...open, kind: 'steps', procedure };
  }
  if (confidence || unsure)
    throw new InputError('invalid_option', 'A script gives no confidence. Leave out confidence and unsure.');
  const script = parseScript(text);
  const keys = namesTeacher(script) ? ['teacher', 'student'] : ['student'];
  return { ...(await ready(setup, keys, content)), kind: 'script', script, text };
}
