// Real installs by npm, into a temporary prefix. They need the registry, or a cache that `npm ci` has filled.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { must, run } from '../rig/process.ts';

const root = path.join(import.meta.dirname, '../..');
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'global-')));
const at = (...parts: string[]) => path.join(folder, ...parts);
const repository = `git+${pathToFileURL(at('source'))}`;

const env = {
  // `npm test` hands down the checkout's own settings, which nobody installing would have.
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|cafile))/.test(name)),
  ),
  // With no headers there, ssh2's optional parts fail to compile at once, as on a box with no compiler.
  npm_config_nodedir: at('no-headers'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  NODE_EXTRA_CA_CERTS: process.env.LIFEBOAT_TEST_CA_CERTS ?? process.env.NODE_EXTRA_CA_CERTS,
  LIFEBOAT_HOME: at('home'),
};
const install = (prefix: string, ...args: string[]) =>
  run('npm', ['install', '--global', '--prefix', at(prefix), ...args], { cwd: folder, env });

async function expectWorking(prefix: string) {
  const installed = at(prefix, 'lib/node_modules/lifeboat');
  expect(fs.realpathSync(at(prefix, 'bin/lifeboat'))).toBe(path.join(installed, 'dist/node/cli.js'));
  const libraries = fs.readdirSync(path.join(installed, 'node_modules'));
  expect(libraries.filter((name) => /electron|vite/.test(name))).toEqual([]);
  const { stdout } = await must(at(prefix, 'bin/lifeboat'), ['demo', '--json'], { cwd: folder, env });
  expect(JSON.parse(stdout)).toMatchObject({ secondSync: { outcome: 'synced' }, verify: { problems: [] } });
}

beforeAll(async () => {
  // A repository of its own, since this copy may have none, or have changes that are not committed.
  const git = (...args: string[]) =>
    must(
      'git',
      [
        '-c',
        'user.name=test',
        '-c',
        'user.email=test@example.invalid',
        '-c',
        'commit.gpgsign=false',
        ...args,
      ],
      { cwd: at('source') },
    );
  fs.mkdirSync(at('source'));
  await git('init');
  await git(`--work-tree=${root}`, 'add', '--all');
  await git('commit', '--no-verify', '--message=Lifeboat');
});

afterAll(() => fs.rmSync(folder, { recursive: true }));

test.concurrent(
  'from a git URL it installs without Electron, and runs the demo',
  async () => {
    const { code, stderr } = await install('git', '--install-links', repository);
    expect(code, stderr).toBe(0);
    await expectWorking('git');
  },
  600_000,
);

test.concurrent('from the tarball it installs without Electron, and runs the demo', async () => {
  // Packed from a copy, so that nothing can rebuild the files that other tests are running.
  const { files } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  for (const name of [...files, 'package.json', 'build/prepare.mjs', 'build/steps.mjs'])
    fs.cpSync(path.join(root, name), at('built', name), { recursive: true });
  await must('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: at('built'), env });
  const { code, stderr } = await install(
    'tarball',
    at(fs.readdirSync(folder).find((name) => name.endsWith('.tgz'))),
  );
  expect(code, stderr).toBe(0);
  await expectWorking('tarball');
});

test.concurrent(
  'from a git URL without --install-links it says so, where npm would leave a dead link',
  async () => {
    const { code, stderr } = await install('linked', repository);
    expect(code).not.toBe(0);
    expect(stderr).toContain('npm needs --install-links');
  },
);

test.each([
  ['the Node that built it uses', '', 'used'],
  [
    'another version is never given',
    `Object.defineProperty(process, 'version', { value: 'v20.0.0' });`,
    'absent',
  ],
  ['another build is never given', `process.execPath = __filename;`, 'absent'],
])('%s the command line’s bytecode', async (_, pretence, outcome) => {
  const spy = `const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      runInThisContext() {
        return () => console.log({ undefined: 'absent', true: 'rejected', false: 'used' }[this.cachedDataRejected]);
      }
    };`;
  fs.writeFileSync(at('spy.cjs'), `${pretence}${spy}`);
  const cli = path.join(root, 'dist/node/cli.js');
  expect((await must(process.execPath, ['--require', at('spy.cjs'), cli])).stdout).toBe(`${outcome}\n`);
});

test('the lockfile names no registry, and nothing in it fetches Electron on install', () => {
  const { packages } = JSON.parse(fs.readFileSync(path.join(root, 'package-lock.json'), 'utf8'));
  const addresses = Object.values(packages).flatMap(({ resolved }) => resolved ?? []);
  expect(addresses.filter((address) => !address.startsWith('https://registry.npmjs.org/'))).toEqual([]);
  expect(packages['node_modules/electron'].hasInstallScript).toBeUndefined();
});
