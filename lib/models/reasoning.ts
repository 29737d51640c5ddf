/** Sets apart the reasoning that a model writes into its reply, so that no reader takes it for the answer. */

import type { Message, Reply } from './chat.ts';

/** What opens and closes reasoning, in lower case. Chat templates differ, and a server may pass them through. */
const MARKERS: [open: string, close: string][] = [
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think', 'mm:think'].map((tag): [string, string] => [
    `<${tag}>`,
    `</${tag}>`,
  ]),
  ['[think]', '[/think]'],
  ['◁think▷', '◁/think▷'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|start_thinking|>', '<|end_thinking|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|channel|>analysis', '<|channel|>final<|message|>'],
];
const ANY_MARKER = new RegExp(
  MARKERS.flat()
    .map((marker) => marker.replace(/[|[\]]/g, '\\$&'))
    .join('|'),
  'gi',
);
/** gpt-oss's two channels, from a server that drops the special tokens between their names. */
const BARE_CHANNELS = /^analysis.*assistantfinal/s;
const END_OF_TURN = /<\|(return|end)\|>\s*$/;

type Range = [start: number, end: number];

/** A block may lack its start, which the chat template supplied, or its end. */
function answerRanges(text: string, prompt: Message[]): Range[] {
  const ranges: Range[] = [];
  const asked = prompt.map(({ content }) => content.toLowerCase());
  const quoted = MARKERS.filter((pair) => pair.some((marker) => asked.some((part) => part.includes(marker))));
  const opening = text.search(/\S/);
  let from = 0;
  let open: (typeof MARKERS)[number] | undefined;
  for (const { 0: found, index } of text.matchAll(ANY_MARKER)) {
    const marker = found.toLowerCase();
    const pair = MARKERS.find((pair) => pair.includes(marker));
    if (!pair || (open && pair !== open)) continue;
    const opens = marker === pair[0];
    // A marker that the prompt has too is asked for or quoted, unless it is the usual start of a thought.
    if (!open && quoted.includes(pair) && !(marker === '<think>' && index === opening)) continue;
    if (opens && !open) ranges.push([from, index]);
    if (!opens && !open) ranges.length = 0;
    if (!opens) from = index + found.length;
    open = opens ? pair : undefined;
  }
  if (!open) ranges.push([from, from > 0 ? (END_OF_TURN.exec(text)?.index ?? text.length) : text.length]);
  return ranges;
}

/** The tokens, cut down to those that spell a range of the text. */
export function tokensIn(logprobs: NonNullable<Reply['logprobs']>, [start, end]: Range) {
  let at = 0;
  return logprobs.flatMap(({ token, logprob }) => {
    const from = at;
    at += token.length;
    // A token is empty while a character that spans several is incomplete.
    const isInside = from < end && Math.max(at, from + 1) > start;
    return isInside ? [{ token: token.slice(Math.max(0, start - from), end - from), logprob }] : [];
  });
}

export function isJsonObject(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** The reply without its reasoning, or the very same object if it has none. */
export function withoutReasoning<T extends Reply>(reply: T, prompt: Message[]): T {
  const { text, logprobs } = reply;
  const bare = BARE_CHANNELS.exec(text)?.[0].length;
  if (!bare && (text.search(ANY_MARKER) === -1 || isJsonObject(text))) return reply;
  const ranges = bare ? [[bare, text.length] satisfies Range] : answerRanges(text, prompt);
  if (ranges[0]?.[0] === 0 && ranges[0][1] === text.length) return reply;

  const kept = ranges.flatMap(([start, end]): Range[] => {
    const part = text.slice(start, end);
    return part.trim() ? [[end - part.trimStart().length, start + part.trimEnd().length]] : [];
  });
  const lineBreak = { token: '\n', logprob: 0 };
  return {
    ...reply,
    text: kept.map((range) => text.slice(...range)).join('\n'),
    ...(logprobs && {
      logprobs: kept.flatMap((range) => [lineBreak, ...tokensIn(logprobs, range)]).slice(1),
    }),
  };
}
