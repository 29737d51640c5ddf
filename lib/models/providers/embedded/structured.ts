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

function grammarOf({ llama }: LlamaModel, schema: object) {
  // node-llama-cpp knows a choice of types only as `oneOf`.
  const renamed = JSON.stringify(schema).replaceAll('{"anyOf":[', '{"oneOf":[');
  return llama.createGrammarForJsonSchema(JSON.parse(renamed));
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
