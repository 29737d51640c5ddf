import type { Command, Option } from 'commander';
import { groups } from 'd3-array';
import { buildProgram } from '../../lib/cli/commands/program.ts';

/** A flag that this many commands take is described once, at the end. */
const SHARED_BY = 3;

const pathOf = (command: Command): string =>
  command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function leavesOf(command: Command): Command[] {
  const children = command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name() !== 'help');
  return children.length === 0 ? [command] : children.flatMap(leavesOf);
}

function flagLine({ flags, description, argChoices, defaultValue }: Option): string {
  const shown = argChoices ? flags.replace(/<.*>/, argChoices.join('|')) : flags;
  return `- \`${shown}\`: ${description}${defaultValue === undefined ? '' : ` (default: ${defaultValue})`}`;
}

export function commandsReference(): string {
  const program = buildProgram(() => {});
  const commands = leavesOf(program);
  const uses = commands.flatMap((command) =>
    command.options.map((option) => ({ command, line: flagLine(option) })),
  );
  const shared = groups(uses, ({ line }) => line).filter(([, its]) => its.length >= SHARED_BY);

  const sections = commands.map((command) => {
    const parts = command.registeredArguments.map((part) =>
      part.required ? `<${part.name()}>` : `[${part.name()}${part.variadic ? '...' : ''}]`,
    );
    const own = command.options.map(flagLine).filter((line) => !shared.some(([other]) => other === line));
    const description = command.description().replace(/^./, (letter) => letter.toUpperCase());
    return [`### \`${[pathOf(command), ...parts].join(' ')}\``, `${description}.`, own.join('\n')];
  });
  const sharedSections = groups(shared, ([, its]) =>
    its.map(({ command }) => `\`${pathOf(command)}\``).join(', '),
  ).map(([names, lines]) => [`For ${names}:`, lines.map(([line]) => line).join('\n')]);
  return [
    ['## Commands'],
    ...sections,
    ['## Shared flags', 'For every command:', program.options.map(flagLine).join('\n')],
    ...sharedSections,
  ]
    .flat()
    .filter(Boolean)
    .join('\n\n');
}
