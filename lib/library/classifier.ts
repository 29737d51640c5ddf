import { isOneClass, shapeOf } from '../answers/index.ts';
import type { Json } from '../json.ts';
import { DEFAULT_MODELS } from '../models/providers/openai/profile.ts';
import { answer } from '../procedures/answer.ts';
import { checkProcedure, thresholdWarnings } from '../procedures/check.ts';
import { textOf } from '../procedures/input.ts';
import { readStepsFile } from '../procedures/steps-file.ts';
import { directAsk } from './direct-ask.ts';

export interface ClassifierOptions {
  /** A name, or `PROVIDER/MODEL`. Default: `gpt-6-luna`. */
  model?: string;
  /** Default: `OPENAI_BASE_URL`, or OpenAI. */
  baseUrl?: string;
  /** The key for `model`'s provider. Default: `OPENAI_API_KEY`, or that provider's usual variable. */
  apiKey?: string;
  /** Give each answer a confidence. */
  confidence?: boolean;
  /** For answers under the file's threshold: ask the teacher, or give no label. */
  unsure?: 'teacher' | 'blank';
  /** Default: `gpt-6.2-sol`. */
  teacher?: string;
}

export interface Classification {
  /** The class. For any other shape, `answer` as JSON text. Null if the reply could not be read, even when asked again. */
  label: string | null;
  /** Only for tags, a grade or fields: a list, a number or an object, or null. */
  answer?: Json;
  reasoning: string;
  /** These two come with `confidence` or `unsure`. The confidence is the student's, from 0 to 1. */
  confidence?: number;
  answeredBy?: 'student' | 'teacher' | 'nobody';
}

/**
 * Gives a function that classifies one text, or one row of columns, with a steps file. It sends what `thinksteps classify` sends and
 * retries as that does, but there is no store, so no reply is reused and no budget applies.
 */
export async function loadClassifier(
  stepsFile: string,
  options: ClassifierOptions = {},
): Promise<(input: string | Record<string, Json>) => Promise<Classification>> {
  const {
    model: id = DEFAULT_MODELS.student,
    teacher = DEFAULT_MODELS.teacher,
    confidence,
    unsure,
  } = options;
  const procedure = checkProcedure({ ...(await readStepsFile(stepsFile)), confidence, unsure }, stepsFile);
  for (const warning of thresholdWarnings(procedure, id)) process.emitWarning(warning);
  const names = {
    student: id,
    teacher: unsure === 'teacher' ? teacher : undefined,
    embedder: procedure.examples?.embedder,
  };
  const ask = directAsk(names, options);

  const { toJson } = shapeOf(procedure);
  const valued = (text: string | null) =>
    !isOneClass(procedure) && { answer: text === null ? null : toJson(text) };
  return async (input) => {
    const { prediction, reasoning, confidence, answeredBy } = await answer(
      procedure,
      textOf(procedure, input),
      ask,
    );
    return {
      label: prediction,
      ...valued(prediction),
      reasoning,
      ...(answeredBy && { confidence, answeredBy }),
    };
  };
}
