import { shapeOf } from '../answers/index.ts';
import { SHORT_ANSWER, type Shape } from '../answers/shape.ts';
import type { Task } from '../answers/task.ts';
import type { Message } from '../models/chat.ts';
import { AUTO, type Demonstration, type Procedure, reasons } from './procedure.ts';

/** Output caps, in tokens. */
export const REPLY_TOKENS = { reasoning: 1024 } as const;

/** The cap for reasoning has room for a short answer after it, and grows by what a longer one needs. */
export function replyTokensOf(procedure: Procedure): number {
  const { most } = shapeOf(procedure).tokens;
  return reasons(procedure) ? REPLY_TOKENS.reasoning + most - SHORT_ANSWER.most : most;
}

/** A prompt may show many examples, so it shows only the start of a long one. */
const EXCERPT_CHARACTERS = 2000;

export function excerpt(text: string): string {
  if (text.length <= EXCERPT_CHARACTERS) return text;
  return `${text.slice(0, EXCERPT_CHARACTERS).replace(/[\ud800-\udbff]$/, '')} […]`;
}

export const user = (...parts: (string | false)[]): Message => ({
  role: 'user',
  content: parts.filter(Boolean).join('\n\n'),
});

export const describeTask = (task: Task): string => `Task: ${task.task}\n${shapeOf(task).prompt.options}`;

function howToAnswer(procedure: Procedure): string {
  const { steps } = procedure;
  if (!steps) return 'Reply with';
  if (!reasons(procedure)) return `Follow these steps:\n${steps}\n\nGive no reasoning. Reply with`;
  return `${steps === AUTO ? AUTO : `Follow these steps:\n${steps}\n\nGive your reasoning briefly.`} End with`;
}

export const systemMessage = (procedure: Procedure): Message => ({
  role: 'system',
  content: `${describeTask(procedure)}\n\n${howToAnswer(procedure)} ${shapeOf(procedure).prompt.format}`,
});

/** The text comes last, so that providers can cache the rest. */
export function studentMessages(procedure: Procedure, text: string, shown: Demonstration[] = []): Message[] {
  const { print } = shapeOf(procedure);
  const turns = shown.flatMap(({ text, label, explanation }): Message[] => [
    user(`Text: ${excerpt(text)}`),
    { role: 'assistant', content: `${explanation ? `${explanation}\n` : ''}${print(label)}` },
  ]);
  return [systemMessage(procedure), ...turns, user(`Text: ${text}`)];
}

/** Asks again after a reply that cannot be read, with the reason if there is one. */
export function followUpMessages({ prompt }: Shape, asked: Message[], reply: string, reason = ''): Message[] {
  return [...asked, { role: 'assistant', content: reply || '…' }, user(reason, prompt.followUp)];
}
