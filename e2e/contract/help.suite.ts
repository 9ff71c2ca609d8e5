import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { fullNameOf } from '../../electron/cli/help.ts';
import { SETTINGS } from '../../electron/engine/mirror/typed-settings.ts';
import type { Site } from '../rig/site.ts';
import { everyCommand } from './declared.ts';

const root = path.join(import.meta.dirname, '../..');
const PLACEHOLDERS = { N: '1', RATE: '1M', COMMAND: 'status' };
/** A sentence may name a command or a flag without what it takes. */
const UNFINISHED = ['commander.missingArgument', 'commander.optionMissingArgument', 'commander.help'];

/** As a shell would split it, up to a comment or a redirection. What is in brackets is taken too. */
function wordsOf(line: string) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g);
  const end = words.findIndex((word) => /^(#|\d?>|<|\\?\||&&|;)/.test(word));
  return words
    .slice(1, end < 0 ? undefined : end)
    .map((word) => word.replace(/["']|^\[|\]$|;$/g, ''))
    .map((word) => PLACEHOLDERS[word] ?? word);
}

/** Parses a line with the real program, and runs nothing. */
async function faultIn(line: string, excused: string[] = []) {
  const commands = everyCommand();
  for (const command of commands) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length > 0) continue;
    command.action((_name, assignments) => {
      if (command.name() !== 'set') return;
      const unknown = assignments.find((text) => !/^KEY=/.test(text) && !SETTINGS.has(text.split('=')[0]));
      if (unknown) throw new Error(`no such setting: ${unknown}`);
    });
  }
  try {
    await commands[0].parseAsync(wordsOf(line), { from: 'user' });
  } catch (error) {
    if (error.exitCode !== 0 && !excused.includes(error.code)) return `${line}: ${error.message}`;
  }
}

export function helpSuite(site: () => Site) {
  async function faultsIn(lines: string[], excused?: string[]) {
    vi.stubEnv('LIFEBOAT_HOME', site().at('no-home'));
    const faults = [];
    for (const line of new Set(lines)) faults.push(await faultIn(line, excused));
    return faults.filter(Boolean);
  }

  test("each command's help has examples of it, and they parse", async () => {
    const examples = everyCommand().flatMap((command) => {
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      expect(help.split('\nExamples:\n')[1]).toContain(`\n  lifeboat ${fullNameOf(command)}`);
      return help.match(/(?<=^ {2})lifeboat .*/gm);
    });
    expect(await faultsIn(examples)).toEqual([]);
    const wrong = ['snyc', 'sync --fast', 'add film', 'sync --limit fast', 'set film colour=red'];
    expect(await faultsIn(wrong.map((words) => `lifeboat ${words}`))).toHaveLength(wrong.length);
  });

  test('every command line in the manual parses', async () => {
    const pages = ['.', 'docs'].flatMap((folder) =>
      fs.readdirSync(path.join(root, folder)).map((name) => path.join(root, folder, name)),
    );
    const parts = pages
      .filter((page) => page.endsWith('.md'))
      .map((page) =>
        fs
          .readFileSync(page, 'utf8')
          .replaceAll('\\\n', ' ')
          .split(/^ *```.*$/m),
      );
    const [prose, code] = [0, 1].map((side) =>
      parts.flatMap((all) => all.filter((_, at) => at % 2 === side)).join('\n'),
    );
    const lines = code.match(/(?<=^ *(?:\$ |sudo (?:-\S+ \w+ )?|\w+=\S+ |.*(?:&&|\|) )*)lifeboat .*/gm);
    expect(lines.length).toBeGreaterThan(40);
    expect(await faultsIn(lines)).toEqual([]);
    expect(await faultsIn(prose.match(/(?<=`)lifeboat [^`]+(?=`)/g), UNFINISHED)).toEqual([]);
  });

  test('the page of commands names each of them, and each flag', () => {
    const page = fs.readFileSync(path.join(root, 'docs/commands.md'), 'utf8');
    const names = everyCommand().slice(1).map(fullNameOf);
    expect(names.filter((name) => !page.includes(`\`${name}`))).toEqual([]);
    const named = new Set(page.match(/--[a-z-]+/g));
    const flags = everyCommand().flatMap((command) => command.options.map(({ long }) => long));
    expect(flags.filter((flag) => !named.has(flag))).toEqual([]);
  });
}
