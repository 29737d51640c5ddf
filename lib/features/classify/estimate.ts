import type { Task } from '../../answers/task.ts';
import { type Calls, capOf, type Range } from '../../engine/estimate.ts';
import { meanBytes, type RowSource } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import { sizeOf } from '../../models/cost.ts';
import type { Example } from '../../procedures/procedure.ts';
import { followUpMessages, REPLY_TOKENS, replyTokensOf, studentMessages } from '../../procedures/prompt.ts';

interface Answers extends Range {
  textBytes: number;
  /** The steps, or while they are yet to be written, their size in tokens. */
  steps?: string | Range;
  shown?: Example[];
  /** Whether each demonstration comes with the student's explanation. */
  explained?: boolean;
  role?: 'teacher';
}

const LIKELY_TOKENS = { label: 6, reasoning: 150 };

/** The calls for so many answers, each of which may need a follow-up. */
export function answerCalls(task: Task, models: Run['models'], answers: Answers): Calls[] {
  const { likely, most, textBytes, steps, shown = [], explained } = answers;
  const role = answers.role ?? 'student';
  const procedure = { ...task, steps: typeof steps === 'object' ? '…' : steps };
  const asked = studentMessages(procedure, 'x'.repeat(Math.ceil(textBytes)), shown);
  const replyTokens = replyTokensOf(procedure);
  const cap = capOf(models, role, replyTokens);
  const written = typeof steps === 'object' ? steps : { likely: 0, most: 0 };
  const explanations = explained ? shown.length : 0;
  const quotes = {
    likely: written.likely + explanations * LIKELY_TOKENS.reasoning,
    most: written.most + explanations * cap,
  };
  const likelyReplyTokens = LIKELY_TOKENS[steps ? 'reasoning' : 'label'];
  return [
    { role, likely, most, size: sizeOf(asked), quotes, replyTokens, likelyReplyTokens },
    {
      role,
      likely: 0,
      most,
      size: sizeOf(followUpMessages(task, asked, '')),
      quotes: { likely: 0, most: quotes.most + cap },
      replyTokens: REPLY_TOKENS.label,
      likelyReplyTokens: LIKELY_TOKENS.label,
    },
  ];
}

export const meanTextBytes = async (source: RowSource): Promise<number> =>
  (await meanBytes(source)).get('text') ?? 0;
