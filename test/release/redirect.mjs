// A stored reply's key covers the endpoint's URL, so the keys can be compared only if the URL never changes.
// Loaded into the CLI, this sends connections for one fixed port to the free port that the fake models took.
import { Socket } from 'node:net';

const [fixed, actual] = process.env.REDIRECT_PORT.split(':').map(Number);
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [options] = args.flat();
  if (Number(options.port) === fixed) options.port = actual;
  return connect.apply(this, args);
};
