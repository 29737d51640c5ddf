import { shapeOf } from '../answers/index.ts';
import type { Task } from '../answers/task.ts';
import type { Message } from '../models/chat.ts';
import { AUTO, type Demonstration, type Procedure } from './procedure.ts';

/** Output caps, in tokens. */
export const REPLY_TOKENS = { label: 256, reasoning: 1024 } as const;

export const replyTokensOf = ({ steps }: Pick<Procedure, 'steps'>): number =>
  REPLY_TOKENS[steps ? 'reasoning' : 'label'];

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

export function systemMessage(procedure: Procedure): Message {
  const { steps } = procedure;
  const method = steps === AUTO ? AUTO : `Follow these steps:\n${steps}\n\nGive your reasoning briefly.`;
  const request = `${steps ? `${method} End with` : 'Reply with'} ${shapeOf(procedure).prompt.format}`;
  return { role: 'system', content: `${describeTask(procedure)}\n\n${request}` };
}

/** The text comes last, so that providers can cache the rest. */
export function studentMessages(procedure: Procedure, text: string, shown: Demonstration[] = []): Message[] {
  const { print } = shapeOf(procedure);
  const turns = shown.flatMap(({ text, label, explanation }): Message[] => [
    user(`Text: ${excerpt(text)}`),
    { role: 'assistant', content: `${explanation ? `${explanation}\n` : ''}${print(label)}` },
  ]);
  return [systemMessage(procedure), ...turns, user(`Text: ${text}`)];
}

export function followUpMessages(task: Task, asked: Message[], reply: string): Message[] {
  return [...asked, { role: 'assistant', content: reply || '…' }, user(shapeOf(task).prompt.followUp)];
}
