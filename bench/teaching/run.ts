/**
 * Compares ways of teaching on real models. Each arm's result is written as soon as it ends, and a run that was
 * stopped carries on where it was. docs/benchmarks.md has the results.
 *
 * Every arm answers the same 200 test rows a set, chosen by a hash of their text. The linear model learns from
 * the whole training file, and GEPA starts from the plain prompt. The default method's calls to teach include
 * 200 that set the threshold and 50 that score the teacher alone.
 *
 * Each run stops at --budget, but GEPA's calls have no budget. Install GEPA first:
 *   python3 -m venv .cache/gepa && .cache/gepa/bin/pip install -r bench/teaching/requirements.txt
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { connect, type RunReport, type RunRequest } from '../../lib/index.ts';
import { poolOf } from '../../lib/procedures/examples.ts';
import { taughtOf } from '../../lib/procedures/procedure.ts';
import { sleep } from '../../lib/time.ts';
import { gepaArm } from './gepa.ts';
import { report } from './report.ts';
import { type ArmResult, noUsage, type OpenSet, openSet, SETS, type SetName, type Usage } from './sets.ts';

const { values: options } = parseArgs({
  options: {
    student: { type: 'string', default: 'gpt-6-luna' },
    teacher: { type: 'string', default: 'gpt-6.2-sol' },
    /** The same model under another name, where a relay must keep test rows from whoever writes the steps. */
    'test-teacher': { type: 'string' },
    /** More fields for the default method's request, as JSON. */
    teach: { type: 'string', default: '{}' },
    sets: { type: 'string', default: Object.keys(SETS).join() },
    arms: { type: 'string', default: 'plain,linear,default,unsure,teacher,prts,gepa' },
    data: { type: 'string', default: '../shared/data/classification' },
    out: { type: 'string', default: '.cache/teaching' },
    budget: { type: 'string', default: '5' },
  },
});
const { student, teacher, 'test-teacher': testTeacher = teacher } = options;
/** The two slow rivals run on this set alone. */
const WITH_RIVALS = 'emotion';

process.env.THINKSTEPS_HOME = join(options.out, 'store');
const client = await connect();

/** Starts a run, or carries on with the one that this name started before. */
async function run(set: OpenSet, name: string, request: RunRequest): Promise<RunReport> {
  const memory = join(set.folder, `${name}.run`);
  const budget = Number(options.budget);
  const { runId } = existsSync(memory)
    ? await client.resume(readFileSync(memory, 'utf8'), { budget })
    : await client.start({ student, teacher, budget, concurrency: 50, ...request });
  writeFileSync(memory, runId);
  while ((await client.status(runId)).status === 'running') await sleep(2000);
  const ended = await client.get(runId);
  if (ended.error) throw new Error(`${set.name}, ${name}: ${ended.error.message}`);
  return ended;
}

function usageOf(...reports: RunReport[]): Usage {
  const usage = noUsage();
  for (const { role, calls, inputTokens, outputTokens } of reports.flatMap(({ cost }) => cost.models)) {
    if (role === 'embedder') continue;
    usage[role].calls += calls;
    usage[role].tokens += inputTokens + outputTokens;
  }
  return usage;
}

async function classify(set: OpenSet, name: string, more: object = {}) {
  const { task, labels, files } = set;
  const ended = await run(set, name, {
    command: 'classify',
    data: files.test,
    task,
    labels,
    teacher: testTeacher,
    ...more,
  });
  const { rows } = await client.rows(ended.runId);
  const predictions = rows.map(({ prediction }) => prediction as string | null);
  return { ended, rows, arm: { predictions, teaching: noUsage(), testing: usageOf(ended) } };
}

/** No reply of another arm is reused, so that the calls counted are all that teaching needs. */
async function teach(set: OpenSet, name: string, more: object) {
  const { task, labels, files } = set;
  const ended = await run(set, `${name}-teach`, {
    command: 'teach',
    train: files.train,
    task,
    labels,
    cache: false,
    ...more,
  });
  const { result } = ended;
  if (result.kind !== 'teach') throw new Error('A teaching gave another kind of result.');
  return {
    teaching: usageOf(ended),
    taught: taughtOf({ ...result, steps: result.steps ?? '' }),
    proof: result.validation,
  };
}

async function byDefault(set: OpenSet) {
  const { teaching, taught, proof } = await teach(set, 'default', {
    target: set.target,
    ...JSON.parse(options.teach),
  });
  return { teaching, taught, proof, ...(await classify(set, 'default', { ...taught, confidence: true })) };
}

const ARMS: Record<string, (set: OpenSet) => Promise<ArmResult | undefined>> = {
  plain: async (set) => (await classify(set, 'plain')).arm,
  async linear({ train, test }) {
    const { linear, grams } = poolOf(train);
    const predictions = test.map(({ text }) => linear.predict(grams.vectorOf(text)));
    return { predictions, teaching: noUsage(), testing: noUsage() };
  },
  async default(set) {
    const { arm, teaching, proof } = await byDefault(set);
    return { ...arm, teaching, note: `chose "${proof?.best}". ${proof?.target?.message}` };
  },
  async unsure(set) {
    const { teaching, taught, ended: first } = await byDefault(set);
    if (!taught.threshold) return undefined;
    // The student's replies are the default arm's, which are counted again here.
    const { arm, rows, ended } = await classify(set, 'unsure', { ...taught, unsure: 'teacher' });
    const sentOn = rows.filter((row) => row.answered_by === 'teacher').length / rows.length;
    return { ...arm, teaching, testing: usageOf(first, ended), sentOn };
  },
  async teacher(set) {
    const { arm } = await classify(set, 'teacher', { student: testTeacher });
    return { ...arm, testing: { student: noUsage().student, teacher: arm.testing.student } };
  },
  async prts(set) {
    if (set.name !== WITH_RIVALS) return undefined;
    const { teaching, taught } = await teach(set, 'prts', { method: 'prts' });
    return { ...(await classify(set, 'prts', taught)).arm, teaching };
  },
  gepa: async (set) => (set.name === WITH_RIVALS ? gepaArm(set, { student, teacher }) : undefined),
};

async function measure(name: SetName): Promise<string> {
  const set = openSet(name, options.data, join(options.out, name));
  const results = new Map<string, ArmResult>();
  for (const [arm, make] of Object.entries(ARMS)) {
    const path = join(set.folder, `${arm}.json`);
    const fresh = !existsSync(path) && options.arms.split(',').includes(arm) && (await make(set));
    if (fresh) writeFileSync(path, JSON.stringify(fresh));
    if (existsSync(path)) results.set(arm, JSON.parse(readFileSync(path, 'utf8')));
  }
  return report(set, results);
}

// Side by side, so that a local student has work while the teacher writes.
const reports = await Promise.all((options.sets.split(',') as SetName[]).map(measure)).finally(client.close);
console.log(reports.join('\n\n'));
