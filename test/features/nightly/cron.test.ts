import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCron } from '../../../lib/features/nightly/cron.ts';
import { checkTiming, nextTime } from '../../../lib/features/nightly/timer.ts';

function times(cron, timeZone, after, count) {
  const found = [];
  for (let time = new Date(after); found.length < count; found.push(time.toISOString().slice(0, 16)))
    time = nextTime({ cron, timeZone }, time);
  return found;
}

test.each([
  ['0 3 * * *', '0 3 * * *', 'cron(0 3 * * ? *)'],
  ['30 2 * * 1-5', '30 2 * * 1-5', 'cron(30 2 ? * 2-6 *)'],
  ['0 0 * * 0', '0 0 * * 0', 'cron(0 0 ? * 1 *)'],
  ['0 0 * * 7', '0 0 * * 0', 'cron(0 0 ? * 1 *)'],
  ['0 0 * * 5-7', '0 0 * * 0,5-6', 'cron(0 0 ? * 1,6-7 *)'],
  ['0 0 * * sat-sun', '0 0 * * 0,6', 'cron(0 0 ? * 1,7 *)'],
  ['0 0 * * */2', '0 0 * * 0,2,4,6', 'cron(0 0 ? * 1,3,5,7 *)'],
  ['0 0 * * 0-7', '0 0 * * *', 'cron(0 0 * * ? *)'],
  ['*/20 1/12 */10 jan,JUL *', '0,20,40 1,13 1,11,21,31 1,7 *', 'cron(0,20,40 1,13 1,11,21,31 1,7 ? *)'],
  ['0 0 L * *', '0 0 L * *', 'cron(0 0 L * ? *)'],
  ['0 0 * * 5#2', '0 0 * * 5#2', 'cron(0 0 ? * 6#2 *)'],
  ['0 3 ? * 2-6 *', '0 3 * * 1-5', 'cron(0 3 ? * 2-6 *)'],
  ['0 3 ? * 2/2 *', '0 3 * * 1,3,5', 'cron(0 3 ? * 2,4,6 *)'],
  ['cron(0 3 ? * MON-FRI *)', '0 3 * * 1-5', 'cron(0 3 ? * 2-6 *)'],
  ['0 3 ? * 6L *', '0 3 * * 5L', 'cron(0 3 ? * 6L *)'],
])('%s is %s here and %s on AWS', (cron, standard, aws) => {
  expect(readCron(cron)).toEqual({ standard, aws });
  expect(readCron(aws)).toEqual({ standard, aws });
});

test.each([
  ['0 3 1 * MON', /both a day of the month and a day of the week/],
  ['0 3 */2 * 1', /both a day/],
  ['0 0 3 * * *', /no seconds/],
  ['0 0 3 * * ?', /no seconds/],
  ['0 3 * * ? 2030', /\* for the year/],
  ['0 3 ? * 0 *', /"0" is no day of the week. Use 1 to 7/],
  ['0 3 15W * ? *', /"15W" is no day of the month/],
  ['0 22-2 * * *', /rising range/],
  ['60 3 * * *', /"60" is no minute/],
  ['*/0 3 * * *', /no minute/],
  ['0 noon * * *', /no hour/],
  ['0 3 * * FRY', /no day of the week/],
  ['0 3 * * 1,', /no day of the week/],
  ['@daily', /such as "0 3 \* \* \*"/],
  ['0 3 30 2 *', /never fires/],
])('%s is refused', (cron, message) => {
  expect(() => checkTiming({ cron })).toThrow(message);
});

test('a time zone is an IANA name, and UTC by default', () => {
  const zone = (timeZone?) => checkTiming({ cron: '0 3 * * *', timeZone }).timeZone;
  expect([zone(), zone('europe/paris'), zone('Asia/Kolkata')]).toEqual([
    'UTC',
    'Europe/Paris',
    'Asia/Kolkata',
  ]);
  for (const bad of ['Mars/Olympus', '+02:00']) expect(() => zone(bad)).toThrow(/no time zone/);
});

test('the days on which it fires here are those that the AWS form names', () => {
  const days = fc.uniqueArray(fc.integer({ min: 0, max: 7 }), { minLength: 1, maxLength: 5 });
  const agree = (chosen) => {
    const cron = `0 3 * * ${chosen}`;
    const named = readCron(cron).aws.split(' ')[4];
    const onAws = named.split(',').flatMap((range) => {
      const [from, to = from] = range.split('-').map(Number);
      return [1, 2, 3, 4, 5, 6, 7].filter((day) => day >= from && day <= to);
    });
    const here = times(cron, 'UTC', '2027-01-01', 7).map((time) => new Date(`${time}Z`).getUTCDay());
    expect(new Set(here)).toEqual(new Set(chosen.map((day) => day % 7)));
    expect(new Set(onAws)).toEqual(new Set(here.map((day) => day + 1)));
  };
  fc.assert(fc.property(days, agree), { seed: 1, numRuns: 30 });
});

test('last days and nth weekdays', () => {
  const next = (cron) => times(cron, 'UTC', '2027-02-01', 1)[0];
  expect(['0 0 L * *', '0 0 * * FRI#2', '0 0 ? * 6L *', '0 0 ? * 1L *', '0 0 29 2 *'].map(next)).toEqual(
    ['2027-02-28', '2027-02-12', '2027-02-26', '2027-02-28', '2028-02-29'].map((day) => `${day}T00:00`),
  );
});

test('as on AWS, a time that daylight saving skips does not fire, and one that it repeats fires once', () => {
  expect(times('30 2 * * *', 'Europe/Paris', '2027-03-27', 2)).toEqual([
    '2027-03-27T01:30',
    '2027-03-29T00:30',
  ]);
  expect(times('30 2 * * *', 'Europe/Paris', '2027-10-30T12:00Z', 2)).toEqual([
    '2027-10-31T00:30',
    '2027-11-01T01:30',
  ]);
  expect(times('30 1 * * *', 'America/New_York', '2027-11-06T12:00Z', 2)).toEqual([
    '2027-11-07T05:30',
    '2027-11-08T06:30',
  ]);
  expect(times('30 2 * * *', 'Europe/Paris', '2027-10-31T00:10Z', 1)).toEqual(['2027-10-31T00:30']);
  expect(times('30 2 * * *', 'Europe/Paris', '2027-10-31T01:10Z', 1)).toEqual(['2027-11-01T01:30']);
});
