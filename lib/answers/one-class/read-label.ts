import type { ShapeSettings } from '../task.ts';
import { LabelIndex } from './label-index.ts';
import { soleMention } from './label-mentions.ts';
import { readBareLine, readStatement } from './label-statement.ts';
import { normalized } from './label-words.ts';

export { letterOf } from './label-index.ts';

const NOUN =
  '(?:label|class|category|classification|prediction|choice|option|intent|emotion|sentiment|stance)';
const FINAL = '(?:(?:final|correct|right|best|predicted|most likely|most appropriate)[ _])';
const COLON = String.raw`["'*_]{0,3} ?[:=](?:\*\*(?=\s))?`;
/** What may come before a stated answer. The group `asked` is the form that our prompts ask for, or as firm. */
const MARKER = new RegExp(
  [
    `(?<asked>(?<!(?:alternative|other|wrong|possible|previous)[ _])(?<![a-z])answer${COLON}` +
      String.raw`|^[#* ]{0,8}(?:final )?answer\*{0,2}(?: - |\n)|<answer>|\\boxed(?=\{)|答案(?:是:?|:))`,
    String.raw`(?:^[#* ]{0,8}|["']|\b${FINAL})${NOUN}${COLON}`,
    String.raw`\b(?:the|my) ${FINAL}?(?:answer|${NOUN}) (?:here )?(?:is|would be|should be)\b:?`,
    String.raw`\b${FINAL}answer is\b:?|^answer is\b:?|\bI(?: would|'d| will)? (?:choose|pick|classify (?:it|this) as)\b`,
  ].join('|'),
  'gim',
);
const SHORT_NAME = /^\S+( \S+){0,2}$/;

/**
 * The class that a model's reply gives, by name or by letter, or null. Never a guess.
 *
 * The last stated answer counts; without one, a class alone on the first or last line; without that, the only
 * class that the reply speaks for.
 */
export function readLabel(reply: string, labels: readonly string[]): string | null {
  const index = LabelIndex.of(labels);
  const exact = exactAnswer(normalized(reply), index);
  if (exact !== undefined) return exact;
  const plain = normalized(withoutEscapes(reply));
  const stated = statedAnswer(plain, index);
  if (stated !== undefined) return stated;
  return bareAnswer(plain, index) ?? soleMention(plain, index);
}

/** Classes such as 0 and 1 may be named by their descriptions, if those are all short and no two are alike. */
export function readClass(reply: string, { labels = [], descriptions = {} }: ShapeSettings): string | null {
  const label = readLabel(reply, labels);
  if (label !== null || !labels.every((label) => Object.hasOwn(descriptions, label))) return label;
  const names = labels.map((label) => descriptions[label]?.trim().toLowerCase() ?? '');
  if (new Set(names).size < names.length || !names.every((name) => SHORT_NAME.test(name))) return null;
  const name = readLabel(reply, names);
  return labels.find((_, i) => names[i] === name) ?? null;
}

/** A reply in just the form we ask for is read as it stands, however odd the name of its class. */
function exactAnswer(text: string, index: LabelIndex): string | undefined {
  const lastLine = text.slice(text.trimEnd().lastIndexOf('\n') + 1);
  return index.spelled(lastLine.startsWith('Answer:') ? lastLine.slice('Answer:'.length) : text);
}

/** Undoes what JSON, Markdown and LaTeX do to a name. */
function withoutEscapes(text: string): string {
  return text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\(?:text|textbf|texttt|mathrm|mathbf)(?=\{)|\\(?=[_"#/])|\r/g, '');
}

/** Null if the reply states an answer that is no class; undefined if it states none. */
function statedAnswer(text: string, index: LabelIndex): string | null | undefined {
  let answer: string | null | undefined;
  for (const marker of text.matchAll(MARKER)) {
    const statement = statementAt(text, marker.index + marker[0].length, index);
    const label = readStatement(statement, index);
    if (label !== null || marker.groups?.asked || isName(statement, marker[0])) answer = label;
    else if (answer === undefined && /answer|:/i.test(marker[0])) answer = null;
  }
  return answer;
}

/** Room for a lead-in, the name and a rival. The bound keeps a reply full of markers linear. */
function statementAt(text: string, start: number, index: LabelIndex): string {
  const end = start + 2 * index.longest + 120;
  // The suffix keeps a word that was cut short, such as the "c" of "class", from passing for a name.
  return text.slice(start, end).trimStart() + (end < text.length ? '_cut' : '');
}

/** Tells "the answer is fear", which takes back an earlier answer, from "the answer is based on the tone". */
function isName(statement: string, marker: string): boolean {
  return /answer|final|correct/i.test(marker) && /^\S+( \S+)?([.,;!\n]| \(|$)/.test(statement);
}

function bareAnswer(text: string, index: LabelIndex): string | undefined {
  const lines = text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('```'));
  // In a longer reply, a bullet or a heading is on the way to the answer.
  const labels = lines.map((line) =>
    lines.length > 1 && /^\s*[-*•] |:\**\s?$/.test(line) ? undefined : readBareLine(line, index),
  );
  const label = labels.at(-1) ?? labels[0];
  return labels.every((other) => other === undefined || other === label) ? label : undefined;
}
