import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { trace } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cli } from '../support/cli.ts';
import { textOf } from '../support/fake-models.ts';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { testHarness, writeJsonl } from '../support/harness.ts';

const ROWS = [{ text: 'private words' }, { text: 'more private words' }, { text: 'refused' }];
const models = (body) =>
  textOf(body) === 'refused' ? apiError(400, { code: 'context_length_exceeded' }) : 'Answer: a';

test('with the usual variables, a run, its steps and its calls reach a collector, with no text', {
  tags: 'slow',
}, async () => {
  const received = [];
  const collector = createServer(async (request, response) => {
    received.push(...(await json(request)).resourceSpans);
    response.end('{}');
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const provider = await startProvider(models);
  onTestFinished(() => Promise.all([provider.stop(), collector.close()]));
  const { run } = cli({
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: 'sk-test',
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_SERVICE_NAME: 'tickets',
  });
  await run('classify', writeJsonl(ROWS), '--labels', 'a,b', '--student', 'small', '--price', 'small=1/4');

  const spans = received.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const pathOf = (span) =>
    span ? [...pathOf(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : [];
  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const calls = spans.filter(({ name }) => name === 'chat small');
  expect(calls.map(pathOf)).toEqual(
    ROWS.map(() => ['invoke_workflow classify', 'classify-chunk', 'chat small']),
  );
  expect(calls.map(valuesOf)).toContainEqual(
    expect.objectContaining({
      'gen_ai.provider.name': 'openai',
      'gen_ai.usage.output_tokens': 3,
      'server.address': '127.0.0.1',
    }),
  );
  expect(calls.map((call) => valuesOf(call)['error.type']).filter(Boolean)).toEqual(['prompt_too_long']);
  expect(valuesOf(received[0].resource)['service.name']).toBe('tickets');
  expect(JSON.stringify(received)).not.toMatch(/private|Answer|sk-test/);
});

test("a program's own SDK gets the spans, and the text if it asks", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  vi.stubEnv('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT', 'true');
  onTestFinished(() => void [trace.disable(), vi.unstubAllEnvs()]);
  const { request } = await testHarness(models);
  await request({ command: 'classify', data: { file: writeJsonl(ROWS.slice(0, 1)) }, labels: ['a', 'b'] });

  const { attributes } = exporter.getFinishedSpans().find(({ name }) => name.startsWith('chat'));
  expect(JSON.parse(attributes['gen_ai.input.messages']).at(-1).parts[0].content).toBe('Text: private words');
  expect(JSON.parse(attributes['gen_ai.output.messages'])).toMatchObject([
    { role: 'assistant', finish_reason: 'stop' },
  ]);
});
