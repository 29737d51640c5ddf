import type { Message, Reply } from '../../../models/chat.ts';

export const BASELINES = ['zero-shot', 'few-shot', 'zero-shot-cot', 'cot', 'cot-sc', 'tot', 'got'] as const;

export type Baseline = (typeof BASELINES)[number];

/** Questions that differ only in `sample` are separate calls; equal questions are one. */
export type AskStudent = (question: {
  messages: Message[];
  replyTokens: number;
  temperature?: number;
  sample?: number;
}) => Promise<Reply>;

/** How widely a search looks: its first samples, then rounds in which the best answer gets revisions. */
export interface Breadth {
  samples: number;
  rounds: number;
  revisions: number;
}

/** For samples and revisions. Every other call is at 0. */
export const TEMPERATURE = 0.7;
export const VOTES = 5;
export const TREE: Breadth = { samples: 5, rounds: 2, revisions: 3 };
/** For each part and each merge. */
export const GRAPH: Breadth = { samples: 3, rounds: 1, revisions: 1 };
/** GoT halves a query, then each half. */
export const HALVINGS = 2;
