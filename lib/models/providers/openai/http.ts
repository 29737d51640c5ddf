import { globalAgent } from 'node:https';
import { Agent, type Dispatcher, EnvHttpProxyAgent, interceptors, request } from 'undici';

/** Node sets `proxyEnv` when told to use the environment's proxies, as by NODE_USE_ENV_PROXY. */
const Connections =
  'proxyEnv' in globalAgent.options && globalAgent.options.proxyEnv ? EnvHttpProxyAgent : Agent;

/** By timeout. A signal cannot stop undici while it connects, so each agent has to know how long to try. */
const agents = new Map<number, Dispatcher>();

function agentFor(connectTimeout: number): Dispatcher {
  const agent =
    agents.get(connectTimeout) ??
    new Connections({ connectTimeout, headersTimeout: 0, bodyTimeout: 0 }).compose(
      // A redirect to another origin does not get the key.
      interceptors.redirect({ maxRedirections: 20 }),
    );
  agents.set(connectTimeout, agent);
  return agent;
}

/** Posts and reads the whole answer. `fetch` takes several times the processor time, which slows a large run. */
export async function post(
  url: string,
  headers: Headers,
  body: string,
  timeoutMs: number,
  signal?: AbortSignal,
) {
  signal?.throwIfAborted();
  const abort = new AbortController();
  const stop = () => abort.abort();
  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener('abort', stop);
  try {
    const dispatcher = agentFor(timeoutMs);
    const response = await request(url, { method: 'POST', headers, body, dispatcher, signal: abort.signal });
    return { status: response.statusCode, headers: response.headers, text: await response.body.text() };
  } catch (error) {
    throw abort.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}
