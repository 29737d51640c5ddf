import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { listenOnLoopback, stopServer } from '../support/aws-servers.ts';

export const run = promisify(execFile);
export const tool = (name) => resolve('.cache/conformance/bin', name);

/** Nothing of the developer's own environment, so that no profile, proxy or account can be picked up. */
const environment = (folder, endpoint) => ({
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: folder,
  TMPDIR: folder,
  AWS_ENDPOINT_URL: endpoint,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_REGION: 'us-east-1',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: '1',
});

export async function freePort() {
  const server = createServer();
  const { port } = new URL(await listenOnLoopback(server));
  await stopServer(server);
  return port;
}

export async function until(what, look) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = await look();
    if (found) return found;
    await setTimeout(100);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

// It ends when its input closes, and takes its functions' processes with it, so none outlives the tests.
const SERVER = `
import os, signal, sys, threading
threading.Thread(target=lambda: (sys.stdin.read(), os.killpg(0, signal.SIGKILL)), daemon=True).start()
from ministack.app import main
main()
`;

/** Starts MiniStack, which test/conformance/install.sh installs. Its functions send their AWS calls to `through`. */
export async function startMiniStack(folder, port, through) {
  const endpoint = `http://127.0.0.1:${port}`;
  const env = {
    ...environment(folder, through),
    BIND_HOST: '127.0.0.1',
    GATEWAY_PORT: port,
    LOG_LEVEL: 'ERROR',
    SFN_WAIT_SCALE: '0.01',
    // Each function signs its requests' user agent with its role.
    NODE_OPTIONS: '--import=data:text/javascript,process.env.AWS_SDK_UA_APP_ID=process.env.THINKSTEPS_ROLE',
    // No other listener, and no Docker daemon, whose containers it would tidy up.
    SFTP_ENABLED: '0',
    IOT_MTLS_ENABLED: '0',
    DOCKER_HOST: `unix://${join(folder, 'no-docker')}`,
  };
  const server = spawn(tool('python'), ['-c', SERVER], {
    env,
    cwd: folder,
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const exited = once(server, 'exit');
  await Promise.race([
    until('MiniStack', () => fetch(`${endpoint}/_ministack/health`).catch(() => undefined)),
    exited.then(() =>
      Promise.reject(new Error('MiniStack did not start. Run test/conformance/install.sh first.')),
    ),
  ]);

  const cdk = (...command) =>
    run(process.execPath, [resolve('node_modules/aws-cdk/bin/cdk'), ...command, '--no-notices'], {
      cwd: folder,
      env: environment(folder, endpoint),
    });
  return {
    endpoint,
    /** Deploys the assembly in the folder as a user would, and gives the stack's outputs. */
    async deploy() {
      await cdk('bootstrap', 'aws://000000000000/us-east-1');
      await cdk(
        'deploy',
        '--app=cdk.out',
        '--require-approval=never',
        '--progress=errors-only',
        '--outputs-file=outputs.json',
      );
      return Object.values(JSON.parse(readFileSync(join(folder, 'outputs.json'), 'utf8')))[0];
    },
    async stop() {
      server.stdin.end();
      await exited;
    },
  };
}
