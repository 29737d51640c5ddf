import { messageOf } from '../errors.ts';
import { RequestError } from './errors.ts';
import type { Model } from './model.ts';

/** The connection was never made, so the provider has nothing to bill. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ERR_INVALID_URL|EPROTO|bad port)|CERT|ERR_SSL_WRONG/;

function causesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return [...causesOf(error.cause), (error as NodeJS.ErrnoException).code ?? error.message].map(String);
}

/** What it means that a request got no response. */
export function explainSilence(
  error: unknown,
  { endpoint }: Model,
  hide = (text: string) => text,
): RequestError {
  const causes = causesOf(error);
  const cause = causes.find((text) => NEVER_SENT.test(text));
  if (cause) {
    const message = `Cannot reach ${endpoint.baseUrl} (${cause}). Check the URL, and that the server is up.`;
    return new RequestError('unreachable', message, { reach: 'moment', charge: 'nothing' });
  }
  const facts = { reach: 'moment', charge: 'unknown' } as const;
  if (causes.some((text) => /abort|timeout|timed out|^20$/i.test(text))) {
    const message = `No reply from ${endpoint.baseUrl} in time; endpoints.${endpoint.name}.timeoutSeconds sets the wait.`;
    return new RequestError('timeout', message, facts);
  }
  const message = `The connection to ${endpoint.baseUrl} broke (${hide(causes[0] ?? messageOf(error))}).`;
  return new RequestError('connection_lost', message, facts);
}
