import type { Calls } from '../../../engine/estimate.ts';
import type { ProblemName } from '../../../lwt/problems/problem.ts';
import type { Message } from '../../../models/chat.ts';
import { type Size, sizeOf } from '../../../models/cost.ts';
import { type Baseline, type Breadth, GRAPH, HALVINGS, TREE, VOTES } from './baseline.ts';
import { lengthsOf } from './lengths.ts';
import { MERGE, mergeQuery } from './merges.ts';
import { type Module, SOLVE, SOLVE_PART } from './modules.ts';
import { examplesOf, improvePrompt, STYLES, scorePrompt, solvePrompt, WORKED } from './prompts.ts';

/** Searches of one kind. Each prompt holds `bytes` of the query and `quoted` earlier answers. */
interface Searches {
  module: Module;
  breadth: Breadth;
  count: number;
  frame?: string;
  bytes: number;
  /** How far the mean of `bytes` could be off. */
  slack?: number;
  quoted?: number;
  /** How much of the whole query's working one of them takes. */
  share: number;
}

/** How many different answers a search is assumed to find. */
const LIKELY_CANDIDATES = 2;

function sized(messages: Message[], bytes: number): Size {
  const size = sizeOf(messages);
  return { ...size, bytes: size.bytes + Math.ceil(bytes) };
}

/** The calls that one query takes. */
export function baselineCalls(method: Baseline, name: ProblemName, queryBytes: number): Calls[] {
  const { replyTokens, likelyAnswerTokens, likelyWorkingTokens, answerBytes } = lengthsOf(name, queryBytes);

  function searchCalls(searches: Searches) {
    const { module, breadth, count, frame = '', bytes, slack = 0, quoted = 0, share } = searches;
    const calls = (likely: number, most: number, prompt: Message[], answers: number): Calls => ({
      role: 'student',
      likely: count * likely,
      most: count * most,
      size: sized(prompt, bytes),
      quotes: {
        likely: Math.ceil(answers * share * likelyAnswerTokens),
        most: answers * answerBytes + Math.ceil(slack),
      },
      replyTokens,
      likelyReplyTokens: lengthsOf(name, share * queryBytes).likelyWorkingTokens,
    });
    const { samples } = breadth;
    const revisions = breadth.rounds * breadth.revisions;
    return [
      calls(samples, samples, solvePrompt(module, frame, WORKED), quoted),
      calls(revisions, revisions, improvePrompt(module, frame, ''), quoted + 1),
      calls(LIKELY_CANDIDATES, samples + revisions, scorePrompt(module, frame, ''), quoted + 1),
    ];
  }

  if (method === 'tot') {
    return searchCalls({ module: SOLVE[name], breadth: TREE, count: 1, bytes: queryBytes, share: 1 });
  }
  if (method === 'got') {
    const parts = 2 ** HALVINGS;
    // Each part of an intersection holds the whole second list, which could be nearly all of the query.
    const shared = name === 'intersection' ? queryBytes / 2 : 0;
    const bytes = shared + (queryBytes - shared) / parts;
    // Printing a part again may also add spaces and quotes.
    const slack = shared + (2 * queryBytes) / parts;
    const frame = mergeQuery('', '', name === 'large-digits' ? Math.ceil(queryBytes) : undefined);
    return [
      { module: SOLVE_PART[name], count: parts, bytes, slack, share: 1 / parts },
      { module: MERGE[name], count: parts - 1, frame, bytes: 0, quoted: 2, share: 1 / 2 },
    ].flatMap((searches) => searchCalls({ ...searches, breadth: GRAPH }));
  }
  const count = method === 'cot-sc' ? VOTES : 1;
  const size = sized(solvePrompt(SOLVE[name], '', STYLES[method]), queryBytes);
  const likelyReplyTokens = STYLES[method].working ? likelyWorkingTokens : likelyAnswerTokens;
  return [{ role: 'student', likely: count, most: count, size, replyTokens, likelyReplyTokens }];
}

/** What a person must write to bring the method to this task: its instructions and examples, each once. */
export function taskPromptOf(method: Baseline, name: ProblemName): string {
  return (method === 'got' ? [SOLVE_PART[name], MERGE[name]] : [SOLVE[name]])
    .flatMap((module) => [
      module.instruction,
      ...examplesOf(module, STYLES[method]).map(({ content }) => content),
    ])
    .join('\n');
}
