import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_EMBEDDED_MODEL } from '../../lib/models/providers/embedded/catalog.ts';
import { startProvider } from '../support/fake-provider.ts';
import { tempFolder } from '../support/harness.ts';

/** Notes every module that is imported, and has no model runtime. */
const hooks = (log) => `
  import { appendFileSync } from 'node:fs';
  export async function resolve(name, context, next) {
    appendFileSync(${JSON.stringify(log)}, name + ' ' + context.parentURL + '\\n');
    if (name === 'node-llama-cpp') throw new Error('Cannot find package');
    return next(name, context);
  }`;

const service = (log) => `
  import { appendFileSync } from 'node:fs';
  import { register } from 'node:module';
  register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks(log))}`)});
  const { loadClassifier } = await import('./lib/index.ts');
  const steps = { version: 1, task: 'Which?', labels: ['ant', 'bee'], steps: [] };
  const { label } = await (await loadClassifier(steps, { baseUrl: process.argv[1] }))('Buzz');
  appendFileSync(${JSON.stringify(log)}, 'ANSWERED');
  const embedded = await loadClassifier(steps, { model: '${DEFAULT_EMBEDDED_MODEL}' });
  const { code, message } = await embedded('Buzz').catch((error) => error);
  console.log(JSON.stringify({ label, code, message }));`;

test('a service answers without loading a store, the CDK or the model runtime, and is told if it needs that', {
  tags: 'slow',
}, async () => {
  const provider = await startProvider(() => 'bee');
  onTestFinished(provider.stop);
  const log = join(tempFolder(), 'imports');
  const args = ['--import', 'tsx', '--input-type=module', '--eval', service(log), provider.url];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: {} });
  expect(JSON.parse(stdout)).toEqual({
    label: 'bee',
    code: 'embedded_model_unavailable',
    message: expect.stringContaining('npm install --include=optional'),
  });

  const [before, after] = readFileSync(log, 'utf8').split('ANSWERED');
  const heavy = /.*(\/store\/|libsql|aws-cdk-lib|@aws-sdk|node-llama-cpp|hono).*/g;
  expect(before).toContain('one-answer.ts');
  expect(before.match(heavy)).toBeNull();
  expect(after.match(heavy)).not.toBeNull();
});
