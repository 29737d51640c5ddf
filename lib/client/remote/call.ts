import { InputError, messageOf, ThinkstepsError } from '../../errors.ts';
import { backoff, type Sleep, sleep as wait } from '../../time.ts';
import { isLoopback, signerFor } from './sign.ts';

export interface CallOptions {
  query?: object;
  body?: unknown;
  headers?: Record<string, string>;
  /** The request is not idempotent, so it is retried only if the server surely did not act on it. */
  once?: boolean;
}

/** One request to a path under `/v1`, signed and retried. It throws the error that the local client would. */
export type Call = <T>(
  method: 'GET' | 'POST' | 'PUT' | 'DELETE',
  path: string,
  options?: CallOptions,
) => Promise<T>;

const MOST_FAILURES = 6;
/** About three minutes. In a new account the API competes with a run's handlers for ten Lambda environments. */
const MOST_REFUSALS = 30;
/** A 503 or 504 this late is API Gateway giving up on a function that is still at work. */
const GATEWAY_MS = 25_000;
/** How often to ask again, two seconds apart, while a run is being started. That covers the longest start. */
const MOST_WAITS = 480;
const TIMEOUT_MS = 300_000;
const TOO_SLOW =
  'This takes longer than API Gateway waits. A change goes on without a reply, so look again in a few minutes; check or estimate a large file without --remote.';

export function checkedUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
  if (url && isSafe && !url.username && !url.password) return url;
  throw new InputError(
    'invalid_url',
    "A remote URL is https, such as the stack's ApiUrl, or http on this machine.",
  );
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A reply without a `code` is not ours but API Gateway's, or some other server's. */
function errorOf(url: URL, status: number, { code, detail, message }: Record<string, unknown> = {}) {
  if (typeof code === 'string')
    return new (status < 500 ? InputError : ThinkstepsError)(code, String(detail));
  const said = `${url.origin} answered ${status}${typeof message === 'string' ? ` (${message})` : ''}.`;
  if (status === 401 || status === 403)
    return new InputError(
      'forbidden',
      `${said} Check that your AWS credentials are current and allow execute-api:Invoke on it.`,
    );
  if (status === 429 || status >= 500)
    return new ThinkstepsError('remote_unavailable', `${said} Try again later.`);
  return new InputError('not_the_api', `${said} Check that the URL is the stack's ApiUrl.`);
}

export function caller(address: string, sleep: Sleep = wait): Call {
  const base = checkedUrl(address);
  const sign = signerFor(base, process.env);

  async function send(method: string, path: string, { query = {}, body, headers }: CallOptions) {
    const url = new URL(`${base.pathname.replace(/\/+$/, '')}/v1${path}`, base);
    url.search = Object.entries(query)
      .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
      .join('&');
    const json = body === undefined ? undefined : JSON.stringify(body);
    const signed = await sign(
      method,
      url,
      { ...headers, ...(json && { 'content-type': 'application/json' }) },
      json,
    );
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      // Redirects are not followed, so that a signed request reaches no other address.
      const reply = await fetch(url, { method, headers: signed, body: json, redirect: 'manual', signal });
      const [status, value] = [reply.status, parsed(await reply.text())];
      return status === 204 || (reply.ok && value)
        ? { status, value }
        : { status, error: errorOf(base, status, value) };
    } catch (cause) {
      const why = messageOf((cause instanceof Error && cause.cause) || cause);
      const message = `Cannot reach ${base.origin} (${why}). Check the URL and the network.`;
      return { status: 0, error: new ThinkstepsError('remote_unreachable', message, { cause }) };
    }
  }

  return async <T>(method: string, path: string, options: CallOptions = {}) => {
    for (let failures = 0, waits = 0; ; ) {
      const began = Date.now();
      const { status, value, error } = await send(method, path, options);
      // A 404 on a retried DELETE means that an earlier try worked and its reply was lost.
      if (!error || (method === 'DELETE' && status === 404 && failures > 0)) return value as T;
      const fromGateway = error.code === 'remote_unavailable';
      const outlasted = fromGateway && (status === 503 || status === 504) && Date.now() - began > GATEWAY_MS;
      if (outlasted && !options.headers?.['idempotency-key'])
        throw new ThinkstepsError('gateway_timeout', TOO_SLOW);
      const mayPass = status === 429 || (!options.once && (status === 0 || status >= 500));
      const most = fromGateway ? MOST_REFUSALS : MOST_FAILURES;
      if (error.code === 'start_in_progress' && ++waits < MOST_WAITS) await sleep(2000);
      else if (mayPass && ++failures < most) await sleep(backoff(failures, 250, 8000));
      else throw error;
    }
  };
}
