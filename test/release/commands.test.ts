import { test } from 'vitest';
import { buildProgram } from '../../lib/cli/commands/program.ts';
import { expectNoneLost } from './recorded.ts';

function* flagFacts(option) {
  const takes = option.required ? 'takes a value' : option.optional ? 'may take a value' : 'takes no value';
  for (const flag of [option.long, option.short].filter(Boolean)) yield `${flag} ${takes}`;
  for (const choice of option.argChoices ?? []) yield `${option.long} may be ${choice}`;
  if (option.defaultValue !== undefined) yield `${option.long} defaults to ${option.defaultValue}`;
}

function* commandFacts(command, path) {
  // These two are counted and listed in full, since one more of either would break a caller.
  const needed = command.registeredArguments.filter(({ required }) => required).length;
  const mandatory = command.options.filter((option) => option.mandatory).map(({ long }) => long);
  // An argument that has become optional can still be given.
  for (let count = needed; count <= command.registeredArguments.length; count++)
    yield `${path}: needs ${count} arguments and ${mandatory.join(', ') || 'no flag'}`;
  for (const option of command.options) for (const fact of flagFacts(option)) yield `${path}: ${fact}`;
  for (const child of command.commands) yield* commandFacts(child, `${path} ${child.name()}`);
}

test('every released command keeps its arguments, flags and choices', () => {
  const program = buildProgram(() => {});
  expectNoneLost('commands', [...commandFacts(program, 'thinksteps')]);
});
