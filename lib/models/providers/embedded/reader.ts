import type { LlamaContextSequence, LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import type { ChatRequest } from '../../chat.ts';

/** A prompt is read in pieces this long, so that a long one can be interrupted. */
export const PIECE_TOKENS = 128;

/** Added to a token's logit, this lifts it above every token that does not get it. */
const LIFT = 200;

/** Says what the model puts after some tokens. It evaluates only those that its sequence does not hold yet. */
export class Reader {
  readonly #sequence: LlamaContextSequence;
  readonly #beforeStep: () => void;

  /** `beforeStep` may throw to stop the work. */
  constructor(sequence: LlamaContextSequence, beforeStep: () => void) {
    this.#sequence = sequence;
    this.#beforeStep = beforeStep;
  }

  get model() {
    return this.#sequence.model;
  }

  /** Writes until the model ends its turn, `cap` tokens are written, or `isDone` says so. */
  async write(
    tokens: Token[],
    cap: number,
    { temperature, seed }: ChatRequest,
    isDone?: (written: Token[]) => boolean,
    grammarEvaluationState?: LlamaGrammarEvaluationState,
  ): Promise<Token[]> {
    const written: Token[] = [];
    const piece = await this.#lastPiece(tokens);
    for await (const token of this.#sequence.evaluate(piece, {
      temperature,
      seed: seed >>> 0,
      grammarEvaluationState,
    })) {
      if (written.push(token) >= cap || isDone?.(written)) break;
      this.#beforeStep();
    }
    return written;
  }

  /** The probability of each candidate as the next token, given that it is one of them. */
  async odds(tokens: Token[], candidates: Set<Token>): Promise<Map<Token, number>> {
    const { TokenBias } = await import('node-llama-cpp');
    // Lifted alike, the candidates keep their ratios and are the top k, so only they are sorted and copied.
    // `TokenBias.set` would skip the token that ends a turn, so its map is given whole.
    const tokenBias = Object.assign(new TokenBias(this.model.tokenizer), {
      _biases: new Map([...candidates].map((token) => [token, LIFT])),
    });
    const options = { tokenBias, topK: candidates.size, topP: 1, temperature: 1 };
    const piece = await this.#lastPiece(tokens);
    const results = await this.#sequence.controlledEvaluate(
      piece.map((token, i) =>
        i < piece.length - 1 ? token : [token, { generateNext: { probabilities: true, options } }],
      ),
    );
    const odds = results.at(-1)?.next.probabilities;
    if (!odds) throw new Error('llama.cpp gave no probabilities.');
    return odds;
  }

  /** Reads all but the last piece, which the caller evaluates for its logits. */
  async #lastPiece(tokens: Token[]): Promise<Token[]> {
    const sequence = this.#sequence;
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    for (;;) {
      this.#beforeStep();
      const from = sequence.nextTokenIndex;
      if (tokens.length - from <= PIECE_TOKENS) return tokens.slice(from);
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(from, from + PIECE_TOKENS));
    }
  }
}
