import { min, range } from 'd3-array';
import { shapeOf } from '../answers/index.ts';
import { InputError } from '../errors.ts';
import type { Ask, Message } from '../models/chat.ts';
import { similarExamples } from './examples.ts';
import type { Example, StepsFile } from './procedure.ts';
import { excerpt, studentMessages, user } from './prompt.ts';

const TEXT_SLOT = '{{text}}';

const slotsOf = (i: number) => ({ text: `example${i + 1}`, label: `label${i + 1}` });

/** An example's slot holds its class or grade, or else its whole answer. */
function slotted(steps: StepsFile) {
  const { choices, print } = shapeOf(steps);
  return { lead: choices?.lead ?? '', fill: (label: string) => (choices ? label : print(label)) };
}

/** The messages that `classify` sends, with slots for the text and for each example, since those depend on it. */
export function templateOf(steps: StepsFile, shown = steps.examples?.show ?? 0): Message[] {
  const turns = range(shown).flatMap((i): Message[] => [
    user(`Text: {{${slotsOf(i).text}}}`),
    { role: 'assistant', content: `${slotted(steps).lead}{{${slotsOf(i).label}}}` },
  ]);
  return studentMessages(steps, TEXT_SLOT).toSpliced(1, 0, ...turns);
}

/** The examples that `classify` shows before a text. */
export async function examplesFor({ examples }: StepsFile, text: string): Promise<Example[]> {
  const noModel: Ask = async () => {
    const message = `These examples are found by ${examples?.embedder}, and an export calls no model. Use classify or the library, or teach without --embedder.`;
    throw new InputError('needs_embedder', message);
  };
  return examples ? similarExamples(examples, text, noModel) : [];
}

export function asPrompt(messages: Message[]): string {
  return messages.map(({ role, content }) => `[${role}]\n${content}`).join('\n\n');
}

/** promptfoo renders prompts with Nunjucks, in which an opening brace could start a tag or a comment. */
const literal = (text: string) => text.replace(/\{(?=[{%#])|#(?=\})/g, (sign) => `{{ '${sign}' }}`);

/** A promptfoo config with a test for each text. A test's variables hold the examples for its text. */
export async function asPromptfoo(
  steps: StepsFile,
  provider: { id: string; config: object },
  texts: string[],
) {
  const shown = await Promise.all(texts.map((text) => examplesFor(steps, text)));
  const tests = texts.map((text, test) => {
    const examples = (shown[test] ?? []).flatMap((example, i) => [
      [slotsOf(i).text, excerpt(example.text)],
      [slotsOf(i).label, slotted(steps).fill(example.label)],
    ]);
    return { vars: { text, ...Object.fromEntries(examples) } };
  });
  const messages = templateOf(
    steps,
    min(shown, ({ length }) => length),
  ).map((message) =>
    message.role === 'system' ? { ...message, content: literal(message.content) } : message,
  );
  return {
    description: steps.task,
    prompts: [JSON.stringify(messages, null, 2)],
    providers: [provider],
    tests,
  };
}
