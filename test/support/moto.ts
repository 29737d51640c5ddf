import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const python = fileURLToPath(new URL('../../.cache/conformance/bin/python', import.meta.url));

// One request at a time, because moto checks a condition and writes without a lock between the two.
// It ends when its input closes, so it cannot outlive the tests.
const SERVER = `
import logging, sys, threading
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app), threaded=False)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
`;

/** Starts moto, which test/conformance/install.sh installs, on a free loopback port. */
export async function startMoto() {
  const moto = spawn(python, ['-c', SERVER], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(moto, 'exit');
  const [port] = await Promise.race([
    once(createInterface(moto.stdout), 'line'),
    exited.then(
      () => [],
      () => [],
    ),
  ]);
  if (!port) throw new Error('moto did not start. Run test/conformance/install.sh first.');
  const stop = async () => {
    moto.stdin.end();
    await exited;
  };
  return { endpoint: `http://127.0.0.1:${port}`, stop };
}
