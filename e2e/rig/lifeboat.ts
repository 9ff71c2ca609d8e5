import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { must, run, start } from './process.ts';

const root = new URL('../../', import.meta.url);
const { bin } = JSON.parse(fs.readFileSync(new URL('package.json', root), 'utf8'));
const entry = fileURLToPath(new URL(bin.lifeboat, root));

export type Lifeboat = ReturnType<typeof lifeboatAt>;

/** The built command line, with its per-user state in `site.at(home)`. Another `home` is another machine. */
export function lifeboatAt(site: { at(...parts: string[]): string }, home = 'settings') {
  const options = { env: { ...process.env, LIFEBOAT_HOME: site.at(home) } };
  const lifeboat = {
    entry,
    options,
    run: (...args: string[]) => run(process.execPath, [entry, ...args], options),
    must: (...args: string[]) => must(process.execPath, [entry, ...args], options),
    start: (...args: string[]) => start(process.execPath, [entry, ...args], options),
    async json(...args: string[]) {
      const { code, stdout, stderr } = await lifeboat.run(...args, '--json');
      try {
        return { code, body: JSON.parse(stdout) };
      } catch (cause) {
        throw new Error(`lifeboat ${args.join(' ')} exited ${code} with no JSON:\n${stdout}${stderr}`, {
          cause,
        });
      }
    },
  };
  return lifeboat;
}
