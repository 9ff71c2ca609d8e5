import type { Command } from 'commander';
import { EXAMPLES } from './examples.ts';

const CLOSING = `
For a command's flags and examples: lifeboat COMMAND --help
With --json, a command prints one JSON document.
Exit codes: 0 fine, 1 failed, 2 wrong usage, 3 held by the guard, 4 needs attention.`;

/** Such as "key install". The program's own is empty. */
export function fullNameOf(command: Command): string {
  return command.parent ? `${fullNameOf(command.parent)} ${command.name()}`.trim() : '';
}

function examplesOf(command: Command): string {
  const examples = Object.entries(EXAMPLES[fullNameOf(command)] ?? {});
  const lines = examples.map(([purpose, words]) => `  # ${purpose}\n  lifeboat ${words}`);
  return `\nExamples:\n${lines.join('\n')}${command.parent ? '' : `\n${CLOSING}`}`;
}

/** Commands inherit this, so it comes before they are added. Nothing is composed until help is asked for. */
export function addHelp(program: Command): void {
  program
    .helpOption('-h, --help', 'show this help')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('afterAll', ({ command }) => examplesOf(command));
}
