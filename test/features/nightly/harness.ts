import { reportNights } from '../../../lib/features/nightly/report.ts';
import { scheduleService } from '../../../lib/features/nightly/schedules.ts';
import { startNight } from '../../../lib/features/nightly/start-night.ts';
import { localTimer } from '../../../lib/features/nightly/timer.ts';
import { Config } from '../../../lib/models/config.ts';
import { Endpoints } from '../../../lib/models/providers/endpoints.ts';
import { textOf, toyModels, toyRows } from '../../support/fake-models.ts';
import { apiError, FAKE_PRICE } from '../../support/fake-provider.ts';
import { testHarness, writeJsonl } from '../../support/harness.ts';

export const LABELS = ['ant', 'bee', 'cow'];
const STEPS = { task: 'Which?', labels: LABELS, steps: '1. Mind ant. Mind bee. Mind cow.' };

export const nightly = (spec = {}, settings = {}) => ({
  command: 'experiment',
  experiment: {
    datasets: [{ name: 'animals', test: writeJsonl(toyRows(LABELS, 12)) }],
    methods: [{ steps: STEPS }],
    schedule: { cron: '0 3 * * *' },
    ...spec,
  },
  ...settings,
});

export const day = (number) => new Date(Date.UTC(2027, 0, number, 3));

/** A student that takes every cow for an ant while `model.broken`. The provider fails the texts that match `model.down`. */
function breakable() {
  const model = { broken: false, down: undefined };
  const respond = (body) => {
    if (model.down?.test(textOf(body))) return apiError(503, { message: 'Overloaded.' });
    return model.broken && textOf(body).startsWith('cow') ? 'Answer: ant' : toyModels(body);
  };
  return { model, respond };
}

export async function scheduleHarness({ timer = localTimer, ...options } = {}) {
  const { model, respond } = breakable();
  const harness = await testHarness(respond, options);
  const config = Config.parse({ student: 'fake-student', models: { 'fake-student': { price: FAKE_PRICE } } });
  const endpoints = new Endpoints(config, { OPENAI_BASE_URL: harness.url });
  const schedules = scheduleService(harness.host, { config, endpoints, pathOf: async (file) => file }, timer);
  const told = [];
  const report = (onNight = (night) => told.push(night)) => reportNights(harness.host, 'pets', onNight);
  /** Runs one night of the schedule `pets` to its end, and gives what was reported. */
  async function night(number, nightOptions?) {
    await startNight(harness.host, 'pets', day(number), nightOptions);
    await harness.host.drain();
    await report();
    return told.at(-1);
  }
  return { ...harness, model, schedules, told, report, night };
}
