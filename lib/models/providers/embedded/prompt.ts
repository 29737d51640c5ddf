import type { LlamaModel, Token } from 'node-llama-cpp';
import type { Message } from '../../chat.ts';

/** The makers' template adds this when a chat has no system message, so the model was trained with it. */
const DEFAULT_SYSTEM: Message = {
  role: 'system',
  content: 'You are a helpful AI assistant named SmolLM, trained by Hugging Face',
};

/** How SmolLM3's template turns thinking off: in the system turn, and by an empty thought in each reply. */
const NO_THINKING = {
  system: '## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n',
  user: '',
  assistant: '<think>\n\n</think>\n',
};

export interface Prompt {
  tokens: Token[];
  /** The length of the first turn, if that is the request's own system message. */
  systemTokens?: number;
}

/** ChatML, built from tokens so that a message that spells `<|im_end|>` cannot end its turn. */
export function promptOf(model: LlamaModel, messages: Message[], thinks = false): Prompt {
  const opening = (role: Message['role']) => `${role}\n${thinks ? NO_THINKING[role] : ''}`;
  const start = model.tokenize('<|im_start|>', true);
  const end = model.tokenize('<|im_end|>\n', true);
  const hasSystem = messages[0]?.role === 'system';
  const turns = (hasSystem ? messages : [DEFAULT_SYSTEM, ...messages]).map(({ role, content }) => [
    ...start,
    ...model.tokenize(opening(role) + content, false),
    ...end,
  ]);
  return {
    tokens: [...turns.flat(), ...start, ...model.tokenize(opening('assistant'), false)],
    systemTokens: hasSystem ? turns[0]?.length : undefined,
  };
}
