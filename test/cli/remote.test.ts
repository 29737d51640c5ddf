import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { cli } from '../support/cli.ts';
import { tempFolder, testHarness } from '../support/harness.ts';

/** Node options under which loading one of these packages is an error. */
function forbidding(packages: RegExp) {
  const file = join(tempFolder(), 'hooks.mjs');
  writeFileSync(
    file,
    `import { register } from 'node:module';
     import { isMainThread } from 'node:worker_threads';
     if (isMainThread) register(import.meta.url);
     export function resolve(name, context, next) {
       if (${packages}.test(name)) throw new Error('Loaded ' + name);
       return next(name, context);
     }`,
  );
  return `--import=${pathToFileURL(file)}`;
}

test('a local command loads no AWS client, Hono or CDK', { tags: 'slow' }, async () => {
  const NODE_OPTIONS = forbidding(/^(@aws-sdk|@smithy|@?hono|aws-cdk|constructs)/);
  const { run } = cli({ NODE_OPTIONS, OPENAI_BASE_URL: (await testHarness()).url });
  expect(await run('solve', 'a b')).toMatchObject({ status: 0 });
  expect((await run('runs', 'list', '--remote', 'http://127.0.0.1:9')).stderr).toContain('Loaded @');
});

test('serve prints its URL, passes the smoke test, keeps its port and stops on Ctrl-C', {
  tags: 'slow',
}, async () => {
  const { start, run } = cli({ OPENAI_BASE_URL: (await testHarness()).url });
  const server = start('serve', '--port', '0');
  await vi.waitFor(() => expect(server.stderr()).toMatch(/http:\S+\n/), { timeout: 100_000 });
  const [url, port] = /http:\/\/127\.0\.0\.1:(\d+)/.exec(server.stderr());

  expect((await run('smoke', '--remote', url, '--json')).json).toMatchObject({ cost: { calls: 2 } });
  expect((await run('serve', '--port', port, '--json')).json.error.code).toBe('port_unavailable');
  server.child.kill('SIGINT');
  expect((await server.ended).status).toBe(0);
});
