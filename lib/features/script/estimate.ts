import { type CallEstimate, type Calls, capOf, type Range } from '../../engine/estimate.ts';
import type { Run } from '../../engine/run.ts';
import { writtenTypeOf } from '../../lwt/answer-type.ts';
import { guardsOf } from '../../lwt/branches.ts';
import { LIMITS } from '../../lwt/limits.ts';
import { chunkingOf, roleOf } from '../../lwt/options.ts';
import { literalOf, templatesOf } from '../../lwt/references.ts';
import type { ExactOperation, Reference, Script, Step, Template } from '../../lwt/script.ts';
import { askingFor } from './ask-step.ts';
import { STEP_TOKENS } from './job.ts';

/** Assumptions, not measurements. */
export const LIKELY = { replyTokens: 40, items: 12, stepsATask: 3, branchShare: 0.5, paragraphTokens: 120 };
/** Tokens in a piece of a text that is split, also assumed. */
const PIECE_TOKENS = new Map(
  Object.entries({ paragraphs: LIKELY.paragraphTokens, sentences: 25, lines: 25 }),
);
/** The most that a follow-up question adds, besides the reply that it quotes and the instruction said again. */
const FOLLOW_UP_BYTES = 1000;

/** At worst, how many times longer than its operands a step's output is, by the quotes and names that it adds. */
const GROWTH: Partial<Record<ExactOperation, number>> = {
  SPLIT: 4,
  FILTER: 4,
  SORT: 4,
  UNIQUE: 4,
  GROUP: 24,
  ZIP: 48,
  MAP: LIMITS.textCharacters,
};

/** The size of a value in tokens, and its likely number of items if it is a list. */
type Size = Range & { items?: number };

/** Adds the sizes of values. No value can be longer than the limit on a text. */
const add = (ranges: Range[]): Range => ({
  likely: ranges.reduce((sum, range) => sum + range.likely, 0),
  most: Math.min(
    LIMITS.textCharacters,
    ranges.reduce((sum, range) => sum + range.most, 0),
  ),
});

const ofBytes = (bytes: number): Range => ({ likely: bytes / 4, most: bytes });

function sizeOfExact(step: Step & { kind: 'exact' }, operands: Size[]): Size {
  const { operation, options = {} } = step;
  const { likely, most } = add(operands);
  const repeats = step.operands.flat().some((part) => typeof part === 'string' && /repeat\s*\(/i.test(part));
  const growth = operation === 'CALC' && repeats ? LIMITS.textCharacters : (GROWTH[operation] ?? 1);
  const size = add([{ likely, most: growth * most }]);
  if (operation !== 'SPLIT') return { ...size, items: operands[0]?.items };
  const unit = literalOf(step.operands[1] ?? []) ?? '';
  const chunk = chunkingOf(options);
  if (unit === 'chunks') {
    const items = Math.ceil((4 * likely) / (chunk.size - chunk.overlap));
    return { ...size, likely: Math.min(size.most, (items * chunk.size) / 4), items };
  }
  return { ...size, items: Math.max(LIKELY.items, Math.ceil(likely / (PIECE_TOKENS.get(unit) ?? Infinity))) };
}

/** Follows the sizes of values through the script, from its inputs and its replies' caps. */
export function estimateScript(
  script: Script,
  { rows, chunks, inputBytes }: { rows: number; chunks: number; inputBytes: Map<string, number> },
  models: Run['models'],
): CallEstimate {
  const guards = guardsOf(script.steps);
  const outputs = new Map<number, Size>();
  const sizeOf = ({ source, selectors }: Reference, item = ofBytes(0)): Size => {
    if ('item' in source || 'previous' in source) return item;
    const whole =
      'step' in source ? (outputs.get(source.step) ?? item) : ofBytes(inputBytes.get(source.input) ?? 0);
    // A slice that is open at its end is most of the list.
    const isPart = selectors.some((selector) => !('to' in selector) || selector.to !== null);
    return isPart ? { most: whole.most, likely: whole.likely / LIKELY.items } : whole;
  };
  const rendered = (template: Template, item?: Range): Size => {
    const parts = template.map(
      (part): Size => (typeof part === 'string' ? ofBytes(Buffer.byteLength(part)) : sizeOf(part, item)),
    );
    return { ...add(parts), items: parts[0]?.items };
  };

  const calls = script.steps.flatMap((step): Calls[] => {
    if (step.kind === 'exact') {
      const operands = templatesOf(step).map((operand) => rendered(operand));
      outputs.set(step.number, sizeOfExact(step, operands));
      return [];
    }
    const role = roleOf(step);
    const reply = { likely: LIKELY.replyTokens, most: capOf(models, role, STEP_TOKENS) };
    const list = step.kind === 'each' ? sizeOf(step.list) : undefined;
    const width = list
      ? { likely: list.items ?? LIKELY.items, most: Math.min(LIMITS.eachItems, Math.ceil(list.most)) }
      : { likely: 1, most: 1 };
    const item = list && {
      likely: list.likely / Math.max(1, width.likely),
      most: list.most / Math.max(1, width.most),
    };
    const replies = add([{ likely: reply.likely * width.likely, most: reply.most * width.most }]);
    outputs.set(step.number, { ...replies, items: list?.items });

    // A type is sent in words and as a schema. Classes from a list are as long as the list.
    const asking = askingFor(writtenTypeOf(step));
    const type = asking
      ? ofBytes(Buffer.byteLength(asking.instruction + JSON.stringify(asking.shape.schema)))
      : rendered(step.options?.as ?? []);
    const first: Calls = {
      role,
      likely: rows * width.likely * LIKELY.branchShare ** (guards.get(step.number)?.length ?? 0),
      most: rows * width.most,
      size: { bytes: 0, messages: 1 },
      quotes: add([rendered(step.prompt, item), type, { likely: 0, most: 3 * type.most }]),
      replyTokens: STEP_TOKENS,
      likelyReplyTokens: reply.likely,
    };
    if (!step.options?.as) return [first];
    const quotes = add([first.quotes ?? reply, reply]);
    return [first, { ...first, likely: 0, size: { bytes: FOLLOW_UP_BYTES, messages: 3 }, quotes }];
  });
  const { length } = script.steps;
  const fanOuts = script.steps.filter((step) => step.kind === 'each').length;
  const invocations = (tasks: number) => 2 + chunks * (1 + tasks);
  return {
    calls,
    invocations: {
      likely: invocations(length / LIKELY.stepsATask + 3 * fanOuts),
      most: invocations(length + 9 * fanOuts),
    },
  };
}
