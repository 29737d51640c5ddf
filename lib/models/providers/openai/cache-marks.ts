import type { Message } from '../../chat.ts';
import { sizeOf } from '../../cost.ts';
import type { OpenAiProfile } from './profile.ts';

/** On the low side, since a mark on a prompt that is too short to be cached does no harm. */
const BYTES_A_TOKEN = 3;

const MARKS = {
  breakpoint: { prompt_cache_breakpoint: { mode: 'explicit' } },
  cache_control: { cache_control: { type: 'ephemeral' } },
};

/**
 * The messages, with the system message marked as the part to cache, since it is the same for every row.
 * Left to itself, OpenAI charges for writing each whole prompt to its cache, and no later row can read it.
 */
export function withCacheMarks(messages: Message[], { cacheMark, cachesFrom = Infinity }: OpenAiProfile) {
  const { bytes, fixedBytes = 0 } = sizeOf(messages);
  const least = cachesFrom * BYTES_A_TOKEN;
  if (!cacheMark || bytes < least) return { messages };
  const mark = ({ role, content }: Message) => ({
    role,
    content: [{ type: 'text', text: content, ...MARKS[cacheMark] }],
  });
  return {
    messages: messages.map((message, i) => (i === 0 && fixedBytes >= least ? mark(message) : message)),
    ...(cacheMark === 'breakpoint' && { prompt_cache_options: { mode: 'explicit' } }),
  };
}
