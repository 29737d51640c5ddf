import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import nunjucks from 'nunjucks';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { loadClassifier } from '../../lib/index.ts';
import { startProvider } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const TEXT = 'Zoë said "hi"\n\tand left \\ $& 🐝';
const STEPS = {
  version: 1,
  task: 'Which {{ animal }}?',
  labels: ['ant', 'bee'],
  descriptions: { bee: '{% if loud %} {# buzz #} {{{' },
  steps: ['1. Read "it".', '2. {{text}} is not a slot here.'],
};

test.each([
  ['steps', STEPS],
  ['the plain prompt', { ...STEPS, steps: [] }],
])(
  'for %s, both exports and the library call give what classify sends, byte for byte',
  async (_name, steps) => {
    const provider = await startProvider(() => 'It buzzes.\nAnswer: bee');
    onTestFinished(() => provider.stop());
    const { cwd, run } = quickCli({ OPENAI_BASE_URL: provider.url });
    writeFileSync(join(cwd, 'steps.json'), JSON.stringify(steps));
    await run('classify', writeJsonl([{ text: TEXT }]), '--steps', 'steps.json');
    const [{ messages, model, ...parameters }] = provider.meter.requests;

    const prompt = (await run('steps', 'export', 'steps.json')).stdout;
    const [, system, user] = /^\[system\]\n(.*)\n\n\[user\]\n(.*)\n$/s.exec(prompt);
    expect([system, user.replace('{{text}}', () => TEXT)]).toEqual(messages.map(({ content }) => content));

    // promptfoo parses a JSON prompt, and renders each of its strings with Nunjucks, unescaped.
    const { prompts, providers } = parse(
      (await run('steps', 'export', 'steps.json', '--format', 'promptfoo')).stdout,
    );
    const render = (content) =>
      new nunjucks.Environment(null, { autoescape: false }).renderString(content, { text: TEXT });
    expect(JSON.parse(prompts[0]).map(({ role, content }) => ({ role, content: render(content) }))).toEqual(
      messages,
    );
    expect(providers).toEqual([{ id: `openai:chat:${model}`, config: parameters }]);

    const classify = await loadClassifier(join(cwd, 'steps.json'), { baseUrl: provider.url });
    expect(await classify(TEXT)).toMatchObject({ label: 'bee', reasoning: 'It buzzes.\nAnswer: bee' });
    expect(provider.meter.requests[1]).toEqual(provider.meter.requests[0]);
  },
);
