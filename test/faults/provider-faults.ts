/** What a provider may do instead of giving its reply. Each is a function of the text that it would have given. */
import { apiError, promptOf } from '../support/fake-provider.ts';

const half = (text) => text.slice(0, text.replaceAll('~', '').length / 2);
const message = (fields) => ({ choices: [{ message: fields, finish_reason: 'stop' }] });

export const throttled = () => apiError(429, { code: 'rate_limit_exceeded' }, { 'retry-after': '1' });
export const unavailable = () => apiError(503, {});

/** The call is tried again, or its reply is read all the same. */
export const PASSING = {
  'rate limit': throttled,
  '5xx': unavailable,
  'web page': () => new Response('<html>'),
  reset: () => ({ fault: 'reset' }),
  hang: () => ({ fault: 'hang' }),
  'empty choices': () => ({ choices: [] }),
  'null content': () => ({ text: null }),
  'no usage': (text) => ({ text, usage: null }),
  'half a reply': (text) => ({ text: half(text), finish: 'error' }),
  'rate limit with status 200': () => apiError(200, { code: 429 }),
  'error in a list': () => Response.json([{ error: { code: 500, message: 'Internal.' } }], { status: 500 }),
  'temperature refused': (text, body) =>
    'temperature' in body ? Response.json({ detail: '`temperature` is deprecated.' }, { status: 400 }) : text,
  'reasoning in tags': (text) => `<think>Answer: none</think>${text}`,
  'reasoning never opened': (text) => `Answer: none\n</think>\n${text}`,
  'reasoning in a field': (text) => ({ text, ...message({ content: text, reasoning: 'Answer: none' }) }),
};

/** The run ends, and is resumed. */
export const FATAL = {
  quota: () => apiError(429, { type: 'insufficient_quota' }),
  'no credit': () => apiError(400, { message: 'Your credit balance is too low.' }),
  401: () => apiError(401, {}),
};

/** The texts that fail every time, with or without other faults. */
export function refusalOf(body) {
  const prompt = promptOf(body);
  if (prompt.includes('overlong')) return apiError(400, { code: 'context_length_exceeded' });
  if (prompt.includes('offensive'))
    return apiError(403, { message: 'Your input was flagged by moderation.' });
}
