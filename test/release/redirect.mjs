// A stored reply's key covers the endpoint's URL, so the keys can be compared only if the URL never changes.
// With REDIRECT_PORT=FIXED:ACTUAL, this sends connections for the fixed port to the one that the fake models took.
import { Socket } from 'node:net';

const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [fixed, actual] = process.env.REDIRECT_PORT?.split(':').map(Number) ?? [];
  const [options] = args.flat();
  if (fixed && Number(options.port) === fixed) options.port = actual;
  return connect.apply(this, args);
};
