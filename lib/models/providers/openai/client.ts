import OpenAI from 'openai';
import type { Endpoint } from '../../model.ts';
import { errorFields } from './error-body.ts';
import { apartFromOpenAi } from './secrets.ts';

/** The SDK drops the words of an error whose body is not shaped as OpenAI's are. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ) {
    return super.makeStatusError(status, body && { error: errorFields(body) }, text, headers);
  }
}

export function clientOf({ name, baseUrl, provider = 'openai' }: Endpoint, apiKey = 'none'): OpenAI {
  const [baseURL, query] = baseUrl.split('?');
  return new Client({
    baseURL,
    defaultQuery: Object.fromEntries(new URLSearchParams(query)),
    apiKey,
    // The model client retries, since only it can count what a retry costs.
    maxRetries: 0,
    logLevel: 'off',
    ...(!(name === 'default' && provider === 'openai') && apartFromOpenAi(apiKey)),
  });
}
