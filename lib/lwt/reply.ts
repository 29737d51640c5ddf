/** The wrappings that models put around a value. */

const FENCE = /^\s*(?:```|~~~)[\w+-]*\s*$/;
const LEAD_IN = /^[^,:[\n]{1,80}:\*{0,2}\s/;
const NUMBER = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)$/;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(?:,\d{3}){1,200}(?:\.\d+)?$/;

/**
 * Where the text starts once a leading `<think>` block is passed. No model's reply has one here, but a pasted
 * script may, and so may a step's output in a run that the first release stopped.
 */
export function endOfThinking(text: string): number {
  if (!text.trimStart().startsWith('<think>')) return 0;
  const end = text.indexOf('</think>');
  return end < 0 ? text.length : end + '</think>'.length;
}

/** What is inside the last fence, or else the whole reply, without its thinking. */
export function bodyOf(reply: string): string {
  const text = reply.slice(endOfThinking(reply)).trim();
  if (!text.includes('```') && !text.includes('~~~')) return text;
  const lines = text.split('\n');
  const fences = lines.flatMap((line, index) => (FENCE.test(line) ? [index] : []));
  if (fences.length === 0) return text;
  const [open = 0, close] = fences.slice(fences.length % 2 === 0 ? -2 : -1);
  // A last fence with nothing after it closes a block that was opened in the middle of a line.
  const inside = open === lines.length - 1 ? lines.slice(0, open) : lines.slice(open + 1, close);
  return inside.join('\n').trim();
}

/** `Countries: Peru, Chile` without its label. Text with a second label is left whole. */
export function withoutLeadIn(text: string): string {
  const rest = text.replace(LEAD_IN, '');
  return rest.includes(': ') ? text : rest.trim();
}

/** A short answer without the emphasis, quotes and full stop around it. */
export function plain(reply: string): string {
  const text = bodyOf(reply);
  let start = 0;
  let end = text.length;
  while (start < end && /[\s*`"'“‘$]/.test(text.charAt(start))) start++;
  while (start < end && /[\s*`"'”’$.]/.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The digits, with any sign and point, of a reply that is one number and nothing else. */
export function readNumber(reply: string): string | undefined {
  const text = plain(withoutLeadIn(bodyOf(reply))).replace(/^−/, '-');
  return NUMBER.test(text) ? text : undefined;
}

/** As `readNumber`, and the number may have commas between its thousands. */
export function digitsOf(reply: string): string | undefined {
  const bare = plain(withoutLeadIn(bodyOf(reply)));
  return THOUSANDS.test(bare) ? bare.replaceAll(',', '') : readNumber(reply);
}
