/** How many sockets a client has. */
export const SOCKETS = 50;

/** A socket is closed when it has been idle this long, as the other end may drop it while a Lambda is frozen. */
const AGENT = { maxSockets: SOCKETS, timeout: 10_000 };

/** Options for every AWS client. By default the SDK waits on a silent connection for ever. */
export const TIMEOUTS = {
  requestHandler: { connectionTimeout: 5000, socketTimeout: 20_000, httpAgent: AGENT, httpsAgent: AGENT },
};

/** Whether a request went out on a socket that the other end had closed. */
export const isReset = (error: unknown): boolean => ['ECONNRESET', 'EPIPE'].includes(Object(error).code);

/** Compares names, not classes, since a client that was passed in may come from another copy of the SDK. */
export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** For `.catch`: gives undefined for an error of this name, and throws any other. */
export function allow(name: string) {
  return (error: unknown): undefined => {
    if (!isNamed(error, name)) throw error;
  };
}
