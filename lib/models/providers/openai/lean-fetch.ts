import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';

/** A response whose body has been read. It makes no web stream, which is most of what `fetch` costs. */
class TextResponse extends Response {
  constructor(body: string, { statusCode: status, headers }: IncomingMessage) {
    super(null, { status, headers: Object.entries(headers).map(([name, value]) => [name, `${value}`]) });
    Object.defineProperty(this, 'text', { value: async () => body });
  }
}

/**
 * `fetch` for a request that sends and gets a little JSON, at about a third of the processor time. At hundreds
 * of calls a second that decides how fast a batch runs. Anything else, and a redirect, is left to `fetch`.
 */
export function leanFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { method, body, signal } = init;
  if (typeof url !== 'string' || typeof body !== 'string') return fetch(url, init);
  const headers = Object.fromEntries(
    init.headers instanceof Headers ? init.headers : new Headers(init.headers),
  );
  return new Promise((resolve, reject) => {
    const fail = (error: Error) => reject(signal?.aborted ? signal.reason : error);
    const request = (url.startsWith('https:') ? https : http)(url, { method, headers }, (response) => {
      const parts: Buffer[] = [];
      response.on('data', (part) => parts.push(part)).on('error', fail);
      response.on('end', () => {
        const { statusCode = 0 } = response;
        if (statusCode >= 300 && statusCode < 400) resolve(fetch(url, init));
        else if (statusCode > 599) reject(new Error(`The server answered with the status ${statusCode}.`));
        else resolve(new TextResponse(new TextDecoder().decode(Buffer.concat(parts)), response));
      });
    });
    signal?.addEventListener('abort', () => request.destroy(signal.reason), { once: true });
    request.on('error', fail).end(body);
  });
}
