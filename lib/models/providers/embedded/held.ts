/** A reply that is held to a question's choices. */
import { createHash } from 'node:crypto';
import { greatest, group, sum } from 'd3-array';
import type { LlamaModel, Token } from 'node-llama-cpp';
import type { ChatRequest, Choices } from '../../chat.ts';
import type { Reader } from './reader.ts';

/** An option, with the tokens of its whole line. */
export interface Line {
  option: string;
  tokens: Token[];
}

/** The lines that go on with one token, and the probability that the model goes their way. */
interface Branch {
  lines: Line[];
  probability: number;
}

/** Lead and option are tokenised together, because a lead's last space belongs to the option's first token. */
export function linesOf(model: LlamaModel, { lead, options }: Choices): Line[] {
  return options.map((option) => ({ option, tokens: model.tokenize(lead + option, false) }));
}

/** Lets the model write until it starts a line with the lead. Gives what came before, ending in a newline. */
export async function reason(
  reader: Reader,
  prompt: Token[],
  cap: number,
  request: ChatRequest,
  lead: string,
) {
  const plain = (text: string) => text.replace(/[\s*#]/g, '').toLowerCase();
  const start = plain(lead);
  const isAnswer = (line: string) => start !== '' && plain(line).startsWith(start);
  const linesIn = (tokens: Token[]) => reader.model.detokenize(tokens).split('\n');
  const lines = linesIn(await reader.write(prompt, cap, request, (tokens) => linesIn(tokens).some(isAnswer)));
  const answerAt = lines.findIndex(isAnswer);
  const text = (answerAt === -1 ? lines : lines.slice(0, answerAt)).join('\n').trimEnd();
  return text && `${text}\n`;
}

/** Asks the model only where the lines part. Tokens that they all share are read with the next such question. */
export async function choose(reader: Reader, before: Token[], all: Line[], request: ChatRequest) {
  let lines = all;
  let logprob = 0;
  for (let at = 0; ; at++) {
    const [line] = lines;
    if (!line) throw new RangeError('A held question needs at least one option.');
    // A line that has ended is under `undefined`.
    const byToken = group(lines, ({ tokens }) => tokens.at(at));
    if (byToken.size === 1 && byToken.has(undefined)) return { ...line, logprob };
    if (byToken.size === 1) continue;
    const read = [...before, ...line.tokens.slice(0, at)];
    const branch = pick(await branchesAfter(reader, read, byToken), read, request);
    lines = branch?.lines ?? [];
    logprob += Math.log(branch?.probability ?? 0);
  }
}

async function branchesAfter(
  reader: Reader,
  read: Token[],
  byToken: Map<Token | undefined, Line[]>,
): Promise<Branch[]> {
  // An option that is the start of another is chosen by ending the line or the turn there.
  const endings = reader.model.tokenize('<|im_end|>\n', true).filter((token) => !byToken.has(token));
  const ways = [...byToken].map(([token, lines]) => ({
    lines,
    tokens: token === undefined ? endings : [token],
  }));
  const odds = await reader.odds(read, new Set(ways.flatMap((way) => way.tokens)));
  return ways.map(({ lines, tokens }) => ({ lines, probability: sum(tokens, (token) => odds.get(token)) }));
}

function pick(branches: Branch[], read: Token[], { temperature, seed }: ChatRequest): Branch | undefined {
  // With Gumbel noise added to each score, the greatest is a sample at this temperature.
  const draws = createHash('shake128', { outputLength: 4 * branches.length })
    .update(`${seed} ${read}`)
    .digest();
  const scored = branches.map((branch, i) => {
    const uniform = (draws.readUInt32LE(4 * i) + 0.5) / 2 ** 32;
    return { branch, score: Math.log(branch.probability) - temperature * Math.log(-Math.log(uniform)) };
  });
  return greatest(scored, ({ score }) => score)?.branch;
}
