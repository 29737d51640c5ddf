import type { LlamaModel, Token } from 'node-llama-cpp';
import type { Message } from '../../chat.ts';

/** The makers' template adds this when a chat has no system message, so the model was trained with it. */
const DEFAULT_SYSTEM: Message = {
  role: 'system',
  content: 'You are a helpful AI assistant named SmolLM, trained by Hugging Face',
};

/** ChatML, built from tokens so that a message that spells `<|im_end|>` cannot end its turn. */
export function promptTokens(model: LlamaModel, messages: Message[]): Token[] {
  const start = model.tokenize('<|im_start|>', true);
  const end = model.tokenize('<|im_end|>\n', true);
  const turns = messages[0]?.role === 'system' ? messages : [DEFAULT_SYSTEM, ...messages];
  return [
    ...turns.flatMap(({ role, content }) => [
      ...start,
      ...model.tokenize(`${role}\n${content}`, false),
      ...end,
    ]),
    ...start,
    ...model.tokenize('assistant\n', false),
  ];
}
