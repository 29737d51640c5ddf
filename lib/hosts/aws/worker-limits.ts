/**
 * How a handler's model client works on Lambda. An environment has 1,024 file descriptors. The store takes 100, and
 * each call in flight keeps up to two sockets open (bench/lambda-limits.ts), to each of a teacher and a student.
 */
export const ON_LAMBDA = { frugal: true, mostCalls: 192 };
