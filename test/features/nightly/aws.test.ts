import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { nightEnded, triggerNight } from '../../../lambdas/aws-nightly.ts';
import { getRun } from '../../../lib/engine/run.ts';
import { launch } from '../../../lib/engine/start.ts';
import { awsTimer } from '../../../lib/hosts/aws/schedule-timer.ts';
import { DEPLOYMENT, fakeStepFunctions } from '../../hosts/aws/fake-aws.ts';
import { listenOnLoopback, startAwsStore, stopServer } from '../../support/aws-servers.ts';
import { day, nightly, scheduleHarness } from './harness.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** EventBridge Scheduler and SNS, as far as we call them. Every SDK client is pointed at it or at `others`. */
async function fakeServices(others = {}) {
  const [schedules, messages] = [new Map(), []];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === '/') {
      messages.push(Object.fromEntries(new URLSearchParams(body)));
      return response.end(
        '<PublishResponse><PublishResult><MessageId>1</MessageId></PublishResult></PublishResponse>',
      );
    }
    const input = JSON.parse(body || '{}');
    const id = `${input.GroupName ?? searchParams.get('groupName')}/${pathname.split('/')[2]}`;
    if (schedules.has(id) === (request.method === 'POST')) {
      const [status, type] = schedules.has(id)
        ? [409, 'ConflictException']
        : [404, 'ResourceNotFoundException'];
      return response.writeHead(status, { 'x-amzn-errortype': type }).end('{}');
    }
    if (request.method === 'DELETE') schedules.delete(id);
    else schedules.set(id, input);
    response.end(JSON.stringify({ ScheduleArn: id }));
  });
  const env = {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: DEPLOYMENT.region,
    AWS_ENDPOINT_URL: await listenOnLoopback(server),
    ...others,
  };
  onTestFinished(() => stopServer(server));
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return { schedules, messages };
}

test('the timer creates, replaces and removes one schedule in its group', async () => {
  const { schedules } = await fakeServices();
  const timer = awsTimer(DEPLOYMENT);
  await timer.set('pets', { cron: '0 3 * * *', timeZone: 'UTC' });
  await timer.set('pets', { cron: '0 4 * * 1-5', timeZone: 'Europe/Paris' });
  expect([...schedules.keys()]).toEqual(['acme-nightly/pets']);
  expect(schedules.get('acme-nightly/pets')).toMatchObject({
    ScheduleExpression: 'cron(0 4 ? * 2-6 *)',
    ScheduleExpressionTimezone: 'Europe/Paris',
    Target: {
      Arn: 'arn:aws:lambda:us-east-1:111122223333:function:acme-start-night',
      RoleArn: 'arn:aws:iam::111122223333:role/acme-timer-us-east-1',
      DeadLetterConfig: { Arn: 'arn:aws:sqs:us-east-1:111122223333:acme-undelivered-nights' },
    },
  });
  await timer.remove('pets');
  await timer.remove('pets');
  expect(schedules.size).toBe(0);
});

test('the handlers start a night once, and send one message for a bad one even if its end went unheard', {
  tags: 'slow',
}, async () => {
  const [aws, sfn] = [await startAwsStore(), await fakeStepFunctions()];
  onTestFinished(aws.stop);
  const { schedules, messages } = await fakeServices({
    AWS_ENDPOINT_URL_DYNAMODB: aws.endpoints.dynamo,
    AWS_ENDPOINT_URL_S3: aws.endpoints.s3,
    AWS_ENDPOINT_URL_SFN: sfn.config.endpoint,
    THINKSTEPS_DEPLOYMENT: JSON.stringify({ ...DEPLOYMENT, ceilings: { run: 8, day: 8 } }),
    THINKSTEPS_ALERTS: 'arn:aws:sns:us-east-1:111122223333:alarms',
  });
  const metrics = [];
  vi.spyOn(process.stdout, 'write').mockImplementation((line) => {
    if (String(line).includes('"_aws"')) metrics.push(JSON.parse(String(line)));
    return true;
  });
  const harness = await scheduleHarness({ store: aws.store, timer: awsTimer(DEPLOYMENT) });
  await harness.schedules.putSchedule('pets', nightly());

  async function fire(number) {
    const { Input } = schedules.get('acme-nightly/pets').Target;
    const time = day(number).toISOString().replace('.000', '');
    await triggerNight(JSON.parse(Input.replace('<aws.scheduler.scheduled-time>', time)));
    return [...sfn.executions.values()].at(-1).input;
  }
  /** The fake Step Functions runs nothing, so the embedded runner does the work. */
  async function work(input) {
    await launch(harness.host, await getRun(aws.store, JSON.parse(input).at.runId), 5);
    await harness.host.drain();
    return input;
  }
  const ended = (input, status = 'SUCCEEDED') => {
    const { runId, epoch } = JSON.parse(input).at;
    return nightEnded({ detail: { status, name: `${runId}_${epoch}` } });
  };

  await fire(1);
  await ended(await work(await fire(1)));
  expect([sfn.executions.size, messages]).toEqual([1, []]);

  harness.model.broken = true;
  const second = await work(await fire(2));
  const third = await fire(3);
  expect(messages).toMatchObject([
    { Subject: 'acme: pets failed its gate', Message: expect.stringMatching(/fell most \(F1\): cow/) },
  ]);
  expect(Object.values(messages[0])).toEqual(expect.arrayContaining(['kind', 'gate']));
  await ended(second);
  await Promise.all([ended(third, 'TIMED_OUT'), ended(third, 'TIMED_OUT')]);
  expect(messages.slice(1)).toMatchObject([
    { Subject: 'acme: pets failed', Message: expect.stringContaining('TIMED_OUT') },
  ]);

  // The fourth night is still going, and holds $5 of the day's $8.
  await fire(4);
  await fire(5);
  expect([sfn.executions.size, messages.at(-1).Subject]).toEqual([4, 'acme: pets could not start']);
  expect(metrics).toMatchObject([0, 1, 1, 1].map((NightFailed) => ({ service: 'acme', NightFailed })));
});
