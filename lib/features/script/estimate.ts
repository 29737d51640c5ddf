import { type CallEstimate, type Calls, capOf, type Range } from '../../engine/estimate.ts';
import type { Run } from '../../engine/run.ts';
import { LIMITS } from '../../lwt/limits.ts';
import type { Reference, Script, Template } from '../../lwt/script.ts';
import { STEP_TOKENS } from './job.ts';

/** Assumptions, not measurements. */
export const LIKELY = { replyTokens: 40, items: 12, stepsATask: 3 };

/** Adds the sizes of values, in tokens. No value can be longer than the limit on a text. */
const add = (ranges: Range[]): Range => ({
  likely: ranges.reduce((sum, range) => sum + range.likely, 0),
  most: Math.min(
    LIMITS.textCharacters,
    ranges.reduce((sum, range) => sum + range.most, 0),
  ),
});

const ofBytes = (bytes: number): Range => ({ likely: bytes / 4, most: bytes });

/** Follows the sizes of values through the script, from its inputs and its replies' caps. */
export function estimateScript(
  script: Script,
  { rows, chunks, inputBytes }: { rows: number; chunks: number; inputBytes: Map<string, number> },
  models: Run['models'],
): CallEstimate {
  const reply = { likely: LIKELY.replyTokens, most: capOf(models, 'student', STEP_TOKENS) };
  const outputs = new Map<number, Range>();
  const rangeOf = ({ source, selectors }: Reference, item?: Range): Range => {
    if ('item' in source) return item ?? reply;
    const whole =
      'step' in source ? (outputs.get(source.step) ?? reply) : ofBytes(inputBytes.get(source.input) ?? 0);
    return selectors.length > 0 ? { ...whole, likely: whole.likely / LIKELY.items } : whole;
  };
  const rendered = (template: Template, item?: Range) =>
    add(
      template.map((part) =>
        typeof part === 'string' ? ofBytes(Buffer.byteLength(part)) : rangeOf(part, item),
      ),
    );

  const calls = script.steps.flatMap((step): Calls[] => {
    if (step.kind === 'exact') {
      // Splitting into characters puts two quotes and a comma around each.
      const { likely, most } = add(step.operands.map((operand) => rendered(operand)));
      outputs.set(step.number, add([{ likely, most: step.operation === 'SPLIT' ? 4 * most : most }]));
      return [];
    }
    const list = step.kind === 'each' ? rangeOf(step.list) : undefined;
    const width = list
      ? { likely: LIKELY.items, most: Math.min(LIMITS.eachItems, Math.ceil(list.most)) }
      : { likely: 1, most: 1 };
    const item = list && { likely: list.likely / width.likely, most: list.most / Math.max(1, width.most) };
    outputs.set(step.number, add([{ likely: reply.likely * width.likely, most: reply.most * width.most }]));
    return [
      {
        role: 'student',
        likely: rows * width.likely,
        most: rows * width.most,
        size: { bytes: 0, messages: 1 },
        quotes: rendered(step.prompt, item),
        replyTokens: STEP_TOKENS,
        likelyReplyTokens: reply.likely,
      },
    ];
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
