import type { Message } from '../models/chat.ts';
import type { StepsFile } from './procedure.ts';
import { studentMessages } from './prompt.ts';

const TEXT_SLOT = '{{text}}';

/** The messages that `classify` sends, with a slot in the last for the text. */
export const templateOf = (steps: StepsFile): Message[] => studentMessages(steps, TEXT_SLOT);

export function asPrompt(steps: StepsFile): string {
  return templateOf(steps)
    .map(({ role, content }) => `[${role}]\n${content}`)
    .join('\n\n');
}

/** promptfoo renders prompts with Nunjucks, in which an opening brace could start a tag or a comment. */
const literal = (text: string) => text.replace(/\{(?=[{%#])|#(?=\})/g, (sign) => `{{ '${sign}' }}`);

export function asPromptfoo(steps: StepsFile, provider: { id: string; config: object }): object {
  const messages = templateOf(steps).map((message) =>
    message.role === 'system' ? { ...message, content: literal(message.content) } : message,
  );
  return {
    description: steps.task,
    prompts: [JSON.stringify(messages, null, 2)],
    providers: [provider],
    tests: [{ vars: { text: 'Put a text to classify here.' } }],
  };
}
