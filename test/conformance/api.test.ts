/** Outside opinions of the API: a fuzzer that reads its OpenAPI document, and botocore's signer. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { signerFor } from '../../lib/client/remote/sign.ts';
import { servedHarness, shout } from '../api/served.ts';
import { toyRows } from '../support/fake-models.ts';
import { tempFolder, writeJsonl } from '../support/harness.ts';
import { botocoreSignature } from './botocore.ts';
import { run, tool } from './ministack.ts';

const CHECKS =
  'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';

test('schemathesis finds no 5xx and no reply outside the OpenAPI document', async () => {
  const { url, client, service, host } = await servedHarness();
  // Things that exist, so that it sees successes as well as refusals.
  const test = writeJsonl(toyRows(['ant', 'bee'], 2));
  const experiment = { datasets: [{ test }], methods: ['default'], schedule: { cron: '0 3 * * *' } };
  const requests = [
    shout(),
    { command: 'classify', data: { file: test }, labels: ['ant', 'bee'] },
    { command: 'experiment', experiment },
  ];
  const runs = await Promise.all(requests.map((request) => client.start(request)));
  await host.drain();
  await client.putSchedule('nightly', requests[2]);
  const { file } = await service.upload({ name: 'a.csv', text: 'text,label\nant easy,ant\nbee easy,bee\n' });

  const cwd = tempFolder();
  writeFileSync(
    join(cwd, 'schemathesis.toml'),
    `
[dictionaries]
runs = { values = ${JSON.stringify(runs.map(({ runId }) => runId))} }
schedules = { values = ["nightly"] }
files = { values = ["${file}"] }

[parameters]
"path.id" = { dictionary = "runs", probability = 0.7 }
"path.name" = { dictionary = "schedules", probability = 0.7 }
"body.file" = { dictionary = "files", probability = 0.7 }
`,
  );
  const fuzz = (...filter) => {
    const options = [
      '--checks',
      CHECKS,
      '--phases',
      'fuzzing',
      '--max-examples',
      '20',
      '--seed',
      '1',
      '--no-color',
      '--suppress-health-check',
      'all',
    ];
    return run(tool('schemathesis'), ['run', `${url}/openapi.json`, ...options, ...filter], {
      cwd,
      env: { HOME: cwd },
    }).catch(({ stdout }) => expect.fail(stdout));
  };
  // Deleting goes last, so that the rest has something to read.
  for (const filter of ['--exclude-method', '--include-method'])
    expect((await fuzz(filter, 'DELETE')).stdout).toMatch(/[1-9]\d* generated/);
  await host.drain();
});

test("a request's signature is the one that botocore works out", async () => {
  vi.stubEnv('AWS_SESSION_TOKEN', 'token');
  // Only signed, never sent.
  const url = new URL(
    'https://a1.execute-api.eu-west-3.amazonaws.com/v1/runs/a%20b?limit=2&after=x%20%C3%A9',
  );
  const body = '{"query":"é"}';
  const { authorization, ...headers } = await signerFor(url, process.env)(
    'POST',
    url,
    { 'idempotency-key': 'k' },
    body,
  );
  const signature = await botocoreSignature({ url, headers, body }, 'execute-api', 'eu-west-3');
  expect(headers['x-amz-security-token']).toBe('token');
  expect(authorization.split('Signature=')[1]).toBe(signature);
});
