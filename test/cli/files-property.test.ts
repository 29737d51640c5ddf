import { linkSync, readdirSync, readFileSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { toyModels } from '../support/fake-models.ts';
import { apiError, startProvider } from '../support/fake-provider.ts';
import { quickCli } from '../support/quick-cli.ts';
import { size } from '../support/size.ts';

const MODELS = '--teacher t --student s --price t=1/4 --price s=1/4 --no-cache --concurrency 1'.split(' ');
const PATHS = ['a.jsonl', 'b.jsonl', 'link.jsonl'];
/** Seeds 2 and 3 fail if any one of the rules in save.ts is taken out. `FILE_SEEDS=200` runs more. */
const SEEDS = Number(process.env.FILE_SEEDS ?? size({ small: 2, full: 1 }));

const FAULTS = ['none', 'type', 'one row', 'every row', 'budget', 'cancel', 'signal', 'kill'];
const COMMANDS = ['classify', 'classify', 'script', 'pick', 'teach', 'export', 'resume', 'resume --out'];

/** Each command and each fault comes once in every eight steps, so that even a short run meets them all. */
function stepsOf(seed) {
  const shuffled = (all) => fc.shuffledSubarray(all, { minLength: all.length });
  const paths = fc.record({
    before: fc.constantFrom('', '', '', 'type', 'type', 'type', 'delete', 'symlink', 'hard link'),
    input: fc.constantFrom('rows.jsonl', 'rows.jsonl', 'rows.jsonl', ...PATHS),
    out: fc.constantFrom(...PATHS),
    earlier: fc.nat(),
  });
  const round = fc.tuple(
    shuffled(COMMANDS),
    shuffled(FAULTS),
    fc.array(paths, { minLength: 8, maxLength: 8 }),
  );
  return fc
    .sample(round, { seed, numRuns: size({ small: 2, full: 1 }), unbiased: true })
    .flatMap(([commands, faults, all]) =>
      all.map((one, i) => ({ ...one, command: commands[i], fault: faults[i] })),
    );
}

/** A folder that a person and the CLI both write in. `typed` holds all that the person wrote and did not remove. */
async function workplace() {
  let onCall = (_call: number) => undefined;
  const provider = await startProvider((body) => onCall(provider.meter.requests.length) ?? toyModels(body));
  onTestFinished(() => provider.stop());
  const { cwd, run, start } = quickCli({ OPENAI_BASE_URL: provider.url });
  const typed = new Set();
  function files() {
    const read = (name) => {
      try {
        return [[name, readFileSync(join(cwd, name), 'utf8')]];
      } catch {
        return [];
      }
    };
    return Object.fromEntries(readdirSync(cwd).flatMap(read));
  }
  let edits = 0;
  function type(name) {
    typed.delete(files()[name]);
    const rows = ['ant', 'bee', 'ant', 'bee'].map((label) => ({ text: `${label} easy ${edits++}`, label }));
    writeFileSync(join(cwd, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    typed.add(files()[name]);
  }
  function remove(name) {
    const content = files()[name];
    rmSync(join(cwd, name), { force: true });
    if (!Object.values(files()).includes(content)) typed.delete(content);
  }
  function prepare(what, name) {
    if (what === 'type') type(name);
    if (what === 'delete') remove(name);
    if (!what.includes('link')) return;
    remove('link.jsonl');
    if (what === 'symlink') symlinkSync('a.jsonl', join(cwd, 'link.jsonl'));
    else linkSync(join(cwd, 'rows.jsonl'), join(cwd, 'link.jsonl'));
  }

  /** In `npm test` the command runs in this process, so it is told of a signal and cannot be killed. */
  const launch = size({
    small: (args) => ({ ended: run(...args), signal: () => process.emit('SIGINT', 'SIGINT') }),
    full(args) {
      const { child, ended } = start(...args);
      return { ended, signal: (name) => child.kill(name) };
    },
  });
  async function command(args, fault, out) {
    const first = provider.meter.requests.length + 1;
    let [typedMeanwhile, signalled] = [undefined, false];
    const { ended, signal } = launch([...args, '--json']);
    onCall = (call) => {
      if (fault === 'every row' || (fault === 'one row' && call === first)) return apiError(400, {});
      if (call === first && fault === 'cancel') signal('SIGINT');
      if (call !== first || fault !== 'type') return undefined;
      type(out);
      typedMeanwhile = files()[out];
    };
    const watcher = watch(cwd, (_, name) => {
      if (signalled || !name?.endsWith('-partial') || !['signal', 'kill'].includes(fault)) return;
      signalled = true;
      signal(fault === 'kill' ? 'SIGKILL' : 'SIGTERM');
    });
    const outcome = await ended.finally(() => watcher.close());
    return { ...outcome, typedMeanwhile };
  }

  for (const name of ['rows.jsonl', 'a.jsonl']) type(name);
  writeFileSync(join(cwd, 'one.lwt'), '(0)=LLM("Shout: {(text)}")');
  return { typed, files, prepare, command };
}

function argumentsOf({ command, input, out, fault }, runId) {
  const rest = ['--out', out, ...MODELS, '--budget', fault === 'budget' ? '0.0013' : '5'];
  return {
    classify: ['classify', input, '--labels', 'ant,bee', ...rest],
    script: ['script', 'run', 'one.lwt', '--rows', input, ...rest],
    pick: ['pick', input, '--labels', 'ant,bee', '--count', '2', '--samples', '2', ...rest],
    teach: ['teach', input, '--method', 'prts', ...rest],
    export: ['runs', 'export', runId, '--out', out],
    resume: ['runs', 'resume', runId, '--failed', '--budget', '5'],
    'resume --out': ['runs', 'resume', runId, '--failed', '--budget', '5', '--out', out],
  }[command];
}

test.each(Array.from({ length: SEEDS }, (_, i) => i + 2))(
  'commands in any order, with failures and signals, lose nothing that a person wrote (seed %i)',
  async (seed) => {
    const { typed, files, prepare, command } = await workplace();
    const runs = [];
    const finished = new Set();
    for (const drawn of stepsOf(seed)) {
      const now = runs.length === 0 ? { ...drawn, command: 'classify' } : drawn;
      const earlier = /export|resume/.test(now.command) ? runs[now.earlier % runs.length] : undefined;
      const input = earlier?.input ?? now.input;
      prepare(now.before, now.out);
      const before = files();
      const args = argumentsOf(now, earlier?.runId);
      const { json, signal, stderr, typedMeanwhile } = await command(args, now.fault, now.out);
      const after = files();
      const context = `${args.join(' ')} (${now.fault})\n${stderr}`;
      const isTyped = (name) => typedMeanwhile !== undefined && after[name] === typedMeanwhile;
      const changed = Object.keys(before).filter((name) => after[name] !== before[name] && !isTyped(name));

      expect(json?.error?.code, context).not.toBe('internal_error');
      expect(Object.values(after), context).toEqual(expect.arrayContaining([...typed]));
      if (typedMeanwhile) expect(after[now.out], context).toBe(typedMeanwhile);
      // A link may have been pointed elsewhere since an earlier run read through it.
      if (!(earlier && input === 'link.jsonl')) expect(changed, context).not.toContain(input);
      if (signal) continue;
      expect(Object.keys(after).filter((name) => name.endsWith('-partial') && !(name in before))).toEqual([]);
      const whole = json.status === 'succeeded' && !json.result.failed;
      const precious = changed.filter((name) => finished.has(before[name]) || typed.has(before[name]));
      const allRows = json.result?.pending === 0 && !json.result.failed;
      if (!whole && !allRows && !json.error?.code.includes('write')) expect(precious, context).toEqual([]);

      for (const { path } of whole ? json.saved : []) finished.add(after[path]);
      if (json.runId && !earlier) runs.push({ runId: json.runId, input });
    }
    expect(runs).not.toEqual([]);
  },
);
