import type { Reply } from '../../../models/chat.ts';
import { CUT_OFF, type Reading } from '../loop/procedure-kind.ts';
import { readSteps } from '../loop/read-steps.ts';

const NUMBER = /^[ \t#*_]{0,3}(?:step[ \t]*\d+\W*|\(?\d+[.):、．](?!\d)\**)\s*/i;
const EDIT = /^[\s*`-]*(replace|add after|delete)(?: step)? (\d+)[\s*`]*(?:[:.]\**\s*(.*))?$/gim;

/** The text of each step, without its number. A line that has no number belongs to the step before it. */
export function splitSteps(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const numbered = lines.some((line) => NUMBER.test(line));
  const steps: string[] = [];
  for (const line of lines) {
    if (!numbered || NUMBER.test(line) || steps.length === 0)
      steps.push(line.replace(NUMBER, '').replace(/^[-*•] /, ''));
    else steps.push(`${steps.pop()}\n${line}`);
  }
  return steps;
}

export const joinSteps = (steps: string[]): string => steps.map((step, i) => `${i + 1}. ${step}`).join('\n');

/** The steps after a teacher's edits. A teacher that writes the whole list instead is understood too. */
export function applyEdits(reply: Reply, current: string): Reading {
  if (reply.cutOff) return { fault: CUT_OFF };
  const edits = [...reply.text.matchAll(EDIT)];
  if (edits.length === 0) {
    const whole = readSteps(reply);
    return whole === null ? { fault: 'It held no edits.' } : { procedure: joinSteps(splitSteps(whole)) };
  }

  // Place n holds step n and what is added after it, so that each edit's number keeps its meaning.
  const places = ['', ...splitSteps(current)].map((step) => ({ step, added: [] as string[] }));
  for (const [, verb = '', number, text = ''] of edits) {
    const adds = /add/i.test(verb);
    const place = places[Number(number)] ?? (adds ? places.at(-1) : undefined);
    if (!place) return { fault: `It edited step ${number}, which is not there.` };
    const step = text.replace(NUMBER, '').trim();
    if (adds) place.added.push(step);
    else if (/delete/i.test(verb)) place.step = '';
    else place.step = step || place.step;
  }
  const steps = places.flatMap(({ step, added }) => [step, ...added]).filter(Boolean);
  return steps.length > 0 ? { procedure: joinSteps(steps) } : { fault: 'It left no step.' };
}
