import OpenAI from 'openai';
import type { Endpoint } from '../../model.ts';
import { errorFields } from './error-body.ts';
import { apartFromOpenAi } from './secrets.ts';

export class Client extends OpenAI {
  readonly #targets = new Map<string, Promise<{ url: string; headers: Headers }>>();

  /** The URL and headers for posting JSON to a path. They are slow to build, and the same for every body. */
  targetOf(path: string) {
    const target =
      this.#targets.get(path) ??
      this.buildRequest({ method: 'post', path, body: {} }).then(({ url, req }) => ({
        url,
        headers: req.headers,
      }));
    this.#targets.set(path, target);
    return target;
  }

  /** The SDK drops the words of an error whose body is not shaped as OpenAI's are. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ) {
    return super.makeStatusError(status, body && { error: errorFields(body) }, text, headers);
  }
}

export function clientOf({ name, baseUrl, provider = 'openai' }: Endpoint, apiKey = 'none'): Client {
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
