import { z } from 'zod';
import type { Usage } from '../../chat.ts';

const count = z.number().int().nonnegative();
const detail = count.catch(0);

export const ReportedUsage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: detail,
  /** DeepSeek's name for the cached tokens. */
  prompt_cache_hit_tokens: detail,
  prompt_tokens_details: z.object({ cached_tokens: detail, cache_write_tokens: detail }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: detail }).nullish(),
});

export function usageOf(reported: z.infer<typeof ReportedUsage> | undefined): Usage | undefined {
  // No real request has no input, so zeros mean that the server does not count.
  if (!reported || reported.prompt_tokens === 0) return undefined;
  const input = reported.prompt_tokens;
  // Some providers count reasoning in the total alone.
  const output = Math.max(reported.completion_tokens, reported.total_tokens - input);
  const cachedInput = Math.min(
    input,
    reported.prompt_tokens_details?.cached_tokens || reported.prompt_cache_hit_tokens,
  );
  const cacheWrite = Math.min(input - cachedInput, reported.prompt_tokens_details?.cache_write_tokens ?? 0);
  const reasoning = Math.min(output, reported.completion_tokens_details?.reasoning_tokens ?? 0);
  return { input, cachedInput, cacheWrite, output, reasoning };
}
