import { readClass } from '../answers/one-class/read-label.ts';
import type { Ask } from '../models/chat.ts';
import { CallError } from '../models/errors.ts';
import { type Demonstration, followUpMessages, REPLY_TOKENS, studentMessages, type Task } from './prompt.ts';

export interface Answer {
  prediction: string | null;
  reasoning: string;
  /** Why there was no reply. */
  error?: CallError;
}

interface Manner {
  steps?: string;
  shown?: Demonstration[];
  role?: 'student' | 'teacher';
  temperature?: number;
  sample?: number;
}

/** Classifies one text. A reply that was cut off or names no class gets one follow-up question. */
export async function classifyText(ask: Ask, task: Task, text: string, manner: Manner = {}): Promise<Answer> {
  const { steps, shown, role = 'student', ...sampling } = manner;
  const messages = studentMessages(task, steps, text, shown);
  try {
    const reply = await ask(role, {
      messages,
      replyTokens: REPLY_TOKENS[steps ? 'reasoning' : 'label'],
      ...sampling,
    });
    const prediction = reply.cutOff ? null : readClass(reply.text, task);
    if (prediction !== null) return { prediction, reasoning: reply.text };

    const followUp = followUpMessages(messages, reply.text, task);
    const second = await ask(role, { messages: followUp, replyTokens: REPLY_TOKENS.label });
    return { prediction: second.cutOff ? null : readClass(second.text, task), reasoning: reply.text };
  } catch (error) {
    if (error instanceof CallError) return { prediction: null, reasoning: '', error };
    throw error;
  }
}

/** While teaching, a provider's bad moment must not pass for a wrong answer: it would change the steps. */
export async function answerForTeaching(...question: Parameters<typeof classifyText>): Promise<Answer> {
  const answer = await classifyText(...question);
  if (answer.error?.transient) throw answer.error;
  return answer;
}
