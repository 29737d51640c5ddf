import type { ProblemName } from '../../../lwt/problems/problem.ts';

/** Tokens of a reply for each byte of the query. Assumptions, not measurements. */
const TOKENS_A_BYTE: Record<ProblemName, { working: number; answer: number }> = {
  reviews: { working: 0.08, answer: 0 },
  keywords: { working: 0.2, answer: 0.07 },
  sorting: { working: 2.5, answer: 1 },
  intersection: { working: 1, answer: 0.2 },
  arithmetic: { working: 8, answer: 0 },
  'large-digits': { working: 7, answer: 0.2 },
};

export type Lengths = ReturnType<typeof lengthsOf>;

/** One cap serves every baseline, with room for a model far wordier than the examples. */
export function lengthsOf(name: ProblemName, queryBytes: number) {
  const { working, answer } = TOKENS_A_BYTE[name];
  return {
    replyTokens: Math.ceil(1024 + 4 * working * queryBytes),
    likelyWorkingTokens: Math.ceil(30 + working * queryBytes),
    likelyAnswerTokens: Math.ceil(4 + answer * queryBytes),
    /** No right answer is this long. The bound keeps a rambling one out of later prompts. */
    answerBytes: Math.ceil(64 + 2 * queryBytes),
  };
}
