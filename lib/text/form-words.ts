/** Messages are written once, for the command line. The console shows them with its own fields in place of the flags. */

/** The console's name for the field that stands for each flag. */
export const FIELD_NAMES = {
  'text-column': 'Text columns',
  'label-column': 'Label column',
  header: 'Header row',
  labels: 'Classes',
  'multi-label': 'The answer is',
  'no-multi-label': 'Order of items',
  schema: 'Schema',
  method: 'Method',
  target: 'Target accuracy',
  unsure: 'Unsure answers',
  teacher: 'Teacher',
  student: 'Student',
  budget: 'Budget',
  price: 'Prices',
  concurrency: 'Calls at once',
  'no-cache': 'Ask afresh',
  flex: 'Flex tier',
} as const;
type Flag = keyof typeof FIELD_NAMES;

const field = (flag: Flag) => `“${FIELD_NAMES[flag]}”`;
const setShape = (shapes: string) => `set ${field('multi-label')} to ${shapes}`;

/** How messages quote a user's text, which must stay as it is. */
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;

/** Phrases that need more than a new name. Where several match at one place, the first wins. */
const PHRASES: [pattern: string, words: string][] = [
  ['pass --no-header', `set ${field('header')} to “none”`],
  ['pass --header', `set ${field('header')} to “the first row”`],
  ['Pass --text-column NAME, once for', `Under ${field('text-column')}, tick`],
  [
    `name each, as in --text-column (?:NAME|${QUOTED}) --text-column ${QUOTED}`,
    `tick it under ${field('text-column')}`,
  ],
  [
    `Pass --label-column NAME or, if they are in a file beside it, write ${QUOTED}`,
    `Choose one as ${field('label-column')}`,
  ],
  ['pass --multi-label for tags or --schema for fields', setShape('tags or fields')],
  [
    'A run needs --multi-label for tags, or --schema for fields',
    `To use them, ${setShape('tags or fields')}`,
  ],
  ['pass --schema', setShape('fields')],
  ['pass --no-multi-label', `set ${field('no-multi-label')} to “counts”`],
  ['pass --labels 0,1', `give 0 and 1 as the ${field('labels')}`],
  ['--scale', 'the lowest and highest grades'],
  [
    `Give it with (?:--input TEXT or --input-file FILE|--set ${QUOTED}), or use --rows FILE`,
    'Fill it in, or add a file',
  ],
  [`give a constant with --set ${QUOTED}`, 'fill in its field'],
  ['classify --unsure teacher sends them on', `${field('unsure')} can send them to the teacher`],
  ['Teach with --target 0.95, or add "threshold".* steps file', `Teach with a ${field('target')}`],
  ['Resume the run with --failed', 'Retry its failed rows'],
  ['Cannot read --price', 'Cannot read the price'],
  [': --price', ` under ${field('price')}, as`],
  ['"thinksteps runs list" shows the ids', 'The Runs page lists them'],
  ['"thinksteps schedules list" shows them', 'The Nightly page lists them'],
  ['There is no upload [0-9a-f]{64}/', 'The server no longer has '],
  ['Uploads last a day; send it again', 'It keeps a file for a day, so drop it again'],
  // A request that does not fit its schema is refused by the path of the value.
  [String.raw`^labels(?:\.\d+)?:`, `${field('labels')}:`],
  [String.raw`^(?:experiment\.datasets\.0\.)?schema:`, `${field('schema')}:`],
];

/** Any other flag, with the verb before it and the placeholder after it. */
const FLAG = String.raw`(?:\b(?<verb>[Pp]ass) )?(?<![^\s(])--(?<flag>[a-z]+(?:-[a-z]+)*)(?: NAME| FILE)?`;

const ANY = new RegExp([...PHRASES.map(([pattern]) => `(${pattern})`), QUOTED, FLAG].join('|'), 'gm');

function wordsFor(match: RegExpExecArray): string {
  const phrase = PHRASES.find((_, i) => match[i + 1] !== undefined);
  if (phrase) return phrase[1];
  const { verb, flag } = match.groups ?? {};
  if (flag === undefined) return match[0];
  if (!Object.hasOwn(FIELD_NAMES, flag))
    return COMMAND_LINE_ONLY.has(flag) ? `${match[0]} (on the command line)` : match[0];
  return `${verb ? (verb === 'Pass' ? 'Use ' : 'use ') : ''}${field(flag as Flag)}`;
}

/** Flags that no form has a field for. */
const COMMAND_LINE_ONLY = new Set([
  'batch-api',
  'no-confidence',
  'no-examples',
  'embedder',
  'failed',
  'from',
  'reasoning',
  'save-baseline',
  'validation',
]);

export function inFormWords(message: string): string {
  let [words, done] = ['', 0];
  for (const match of message.matchAll(ANY)) {
    words += message.slice(done, match.index) + wordsFor(match);
    done = match.index + match[0].length;
  }
  return words + message.slice(done);
}
