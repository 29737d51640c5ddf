/** A reply that is held to a JSON Schema. */
import type { LlamaModel, Token } from 'node-llama-cpp';
import type { ChatRequest } from '../../chat.ts';
import type { Reader } from './reader.ts';

function isWhole(json: string): boolean {
  try {
    return json.trimEnd().endsWith('}') && Boolean(JSON.parse(json));
  } catch {
    return false;
  }
}

/** A small model that picks more options than this for a list is reading them all out. */
const MOST_PICKED = 10;

function grammarOf({ llama }: LlamaModel, schema: object) {
  const adapted = JSON.parse(JSON.stringify(schema), (_key, part) => {
    // node-llama-cpp knows a choice of types only as `oneOf`.
    if (Array.isArray(part?.anyOf)) return { oneOf: part.anyOf };
    return part?.type === 'array' && part.items?.enum ? { maxItems: MOST_PICKED, ...part } : part;
  });
  return llama.createGrammarForJsonSchema(adapted);
}

/** Writes until the object is whole. The grammar would go on with blank lines. */
export async function writeJson(reader: Reader, prompt: Token[], cap: number, request: ChatRequest) {
  const { LlamaGrammarEvaluationState } = await import('node-llama-cpp');
  const { model } = reader;
  const grammar = new LlamaGrammarEvaluationState({
    model,
    grammar: await grammarOf(model, request.schema ?? {}),
  });
  return reader.write(prompt, cap, request, (written) => isWhole(model.detokenize(written)), grammar);
}
