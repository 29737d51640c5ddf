import { Document, Scalar, visit } from 'yaml';
import { shapeOf } from '../../answers/index.ts';
import { InputError } from '../../errors.ts';
import { requestFor } from '../../models/client/request.ts';
import { FREE } from '../../models/prices.ts';
import { parametersOf } from '../../models/providers/openai/parameters.ts';
import { DEFAULT_MODELS, profileOf } from '../../models/providers/openai/profile.ts';
import { asPrompt, asPromptfoo, examplesFor, templateOf } from '../../procedures/export.ts';
import { reasons } from '../../procedures/procedure.ts';
import { replyTokensOf, studentMessages } from '../../procedures/prompt.ts';
import { readStepsFile } from '../../procedures/steps-file.ts';
import { printable, withEscapes } from '../../text/format.ts';
import { paragraphs } from '../../text/layout.ts';
import type { Outcome } from '../outcome.ts';

/** YAML that is safe to print. Only double quotes can hold the escape of a control character. */
function toYaml(value: object): string {
  const document = new Document(value);
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && withEscapes(node.value) !== node.value)
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return withEscapes(document.toString({ lineWidth: 0 }).trimEnd());
}

export async function exportSteps(
  path: string,
  flags: { format: string; student?: string; text?: string[] },
): Promise<Outcome> {
  const steps = await readStepsFile(path);
  const { text: texts = [] } = flags;
  const schema = reasons(steps) ? undefined : shapeOf(steps).schema;
  const complaint =
    steps.examples && texts.length === 0
      ? 'warning: The examples are chosen for each text. Add --text TEXT for the exact messages.'
      : undefined;
  if (flags.format === 'prompt') {
    const [text, another] = texts;
    if (another !== undefined)
      throw new InputError('usage', 'A prompt takes one --text. --format promptfoo takes several.');
    const messages =
      text === undefined ? templateOf(steps) : studentMessages(steps, text, await examplesFor(steps, text));
    const prompt = asPrompt(messages);
    const inexact =
      printable(prompt) !== prompt &&
      'warning: The prompt has control characters, which are not printed as they are. --json keeps them.';
    return { json: { messages, schema }, text: prompt, complaint: paragraphs(complaint, inexact) };
  }

  const id = flags.student ?? DEFAULT_MODELS.student;
  const profile = profileOf(id, 'student');
  const model = { id, profile, price: FREE, endpoint: { name: 'default', baseUrl: '' } };
  const replyTokens = replyTokensOf(steps);
  const config = {
    ...parametersOf(profile, requestFor(model, 'student', { messages: [], replyTokens })),
    ...(schema && {
      response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
    }),
  };
  const tested = texts.length > 0 ? texts : ['Put a text to classify here.'];
  const json = await asPromptfoo(steps, { id: `openai:chat:${id}`, config }, tested);
  return { json, text: toYaml(json), complaint };
}
