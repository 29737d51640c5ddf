import { CommanderError } from 'commander';
import { InputError, messageOf, ThinkstepsError } from '../errors.ts';
import { withEscapes } from '../text/format.ts';
import { buildProgram } from './commands/program.ts';
import { EXIT, type Outcome } from './outcome.ts';
import { print, say } from './terminal.ts';

function failure(error: unknown): Outcome {
  if (error instanceof CommanderError) {
    const message =
      error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    return { json: { error: { code: 'usage', message } }, text: '', exitCode: EXIT.usage };
  }
  const known = error instanceof ThinkstepsError;
  return {
    json: { error: { code: known ? error.code : 'internal_error', message: messageOf(error) } },
    text: '',
    complaint: `error: ${!known && error instanceof Error ? error.stack : messageOf(error)}`,
    exitCode: error instanceof InputError ? EXIT.usage : EXIT.failed,
  };
}

/** Runs one command line, and gives its exit status. */
export async function main(argv: string[]): Promise<number> {
  let outcome: Outcome | undefined;
  try {
    const program = buildProgram((result) => {
      outcome = result;
    });
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    outcome = failure(error);
  }
  if (!outcome) return EXIT.done;
  const options = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  if (options.includes('--json')) print(withEscapes(JSON.stringify(outcome.json, null, 2)));
  else if (outcome.text) print(outcome.text);
  if (outcome.complaint) say(outcome.complaint);
  return outcome.exitCode ?? EXIT.done;
}
