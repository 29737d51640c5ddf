import { numberIn, readStated } from '../../../lwt/problems/statement.ts';
import type { Message } from '../../../models/chat.ts';
import type { Baseline } from './baseline.ts';
import type { Module } from './modules.ts';

export interface Style {
  examples: boolean;
  working: boolean;
}

export const WORKED: Style = { examples: true, working: true };

export const STYLES: Record<Baseline, Style> = {
  'zero-shot': { examples: false, working: false },
  'few-shot': { examples: true, working: false },
  'zero-shot-cot': { examples: false, working: true },
  cot: WORKED,
  'cot-sc': WORKED,
  tot: WORKED,
  got: WORKED,
};

const AT_ONCE = 'Reply with the answer only.';
const STEP_BY_STEP = 'Think step by step. End with a line that holds "Answer:" and the answer, and no more.';
const REVISE =
  'The proposed answer may be wrong. Work through the query, and correct the answer if it needs it.';
const JUDGE =
  'Someone has proposed an answer to this task. Check it against the query step by step. End with a line that holds "Score:" and a number from 0 (surely wrong) to 10 (surely right).';
const SCORE = /\bscore(?:[*_]{0,2}:|\s+is\b:?)/gi;

const system = (...lines: string[]): Message => ({ role: 'system', content: lines.join('\n') });
const user = (query: string, ...lines: string[]): Message => ({
  role: 'user',
  content: [`Query: ${query}`, ...lines].join('\n\n'),
});

export function examplesOf({ examples }: Module, style: Style): Message[] {
  return (style.examples ? examples : []).flatMap(({ query, working, answer }): Message[] => [
    user(query),
    { role: 'assistant', content: style.working ? `${working}\nAnswer: ${answer}` : answer },
  ]);
}

export function solvePrompt(module: Module, query: string, style: Style): Message[] {
  const manner = style.working ? STEP_BY_STEP : AT_ONCE;
  return [system(module.instruction, manner), ...examplesOf(module, style), user(query)];
}

export function improvePrompt(module: Module, query: string, answer: string): Message[] {
  return [
    system(module.instruction, STEP_BY_STEP),
    ...examplesOf(module, WORKED),
    user(query, `Proposed answer: ${answer}`, REVISE),
  ];
}

export function scorePrompt(module: Module, query: string, answer: string): Message[] {
  return [system(`Task: ${module.instruction}`, JUDGE), user(query, `Proposed answer: ${answer}`)];
}

export function readScore(reply: string): number | undefined {
  const read = (text: string) => numberIn(text.replace(/(?:\/ ?| out of )10\b/, '').replace(/ \(.*/, ''));
  const score = Number(readStated(reply, read, SCORE));
  return score >= 0 && score <= 10 ? score : undefined;
}
