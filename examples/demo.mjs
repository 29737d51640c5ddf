// Teaches on the examples, and with a hosted model also solves. Progress shows as it happens, and the results
// come together at the end. Arguments are passed on to `teach`.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function thinksteps(...args) {
  const options = { stdio: ['inherit', 'pipe', 'inherit'], encoding: 'utf8' };
  const { status, stdout } = spawnSync(
    process.execPath,
    [here('../dist/bin/thinksteps.js'), ...args],
    options,
  );
  if (status === 0) return stdout.trim();
  console.log(stdout);
  process.exit(status ?? 1);
}

const setUp =
  process.env.OPENAI_API_KEY || process.env.OPENAI_BASE_URL || existsSync('thinksteps.config.yaml');

// No model that is small enough for a first run can write useful steps, so with no key it learns from examples
// alone. The other three options keep it to minutes on two cores.
const keyless = '--student smollm2-360m --no-steps --no-reasoning --examples 3 --validation-rows 25'.split(
  ' ',
);

const taught = thinksteps(
  ...['teach', here('helpdesk/train.csv'), '--test', here('helpdesk/test.csv'), '--budget', '1.50'],
  ...['--task', "Which queue should get this message to an online shop's helpdesk?"],
  ...(setUp ? [] : keyless),
  ...process.argv.slice(2),
);

function solve() {
  console.error();
  const query = readFileSync(here('reviews.json'), 'utf8').trim();
  const solved = thinksteps('solve', query, '--task', 'reviews', '--budget', '0.50');
  return `== solve: how many of these reviews are positive? ==\n${query}\n\n${solved}`;
}

const more = setUp
  ? solve()
  : 'With OPENAI_API_KEY set, a teacher also writes steps, and a planner solves a problem.';
console.log(`\n== teach: helpdesk messages ==\n\n${taught}\n\n${more}`);
