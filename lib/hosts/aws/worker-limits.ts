/**
 * How a handler's model client works on Lambda. An environment has 1,024 file descriptors: a call takes one, idle
 * sockets to other models may take as many again, and the store takes 100.
 */
export const ON_LAMBDA = { frugal: true, mostCalls: 256 };
