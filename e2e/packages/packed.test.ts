// The real electron-builder packs the app around a shell script that stands in for Electron's binary and runs
// Node. This shows what is packed and that it is enough. It shows nothing of Electron, or of the installers.
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { configuration } from '../../build/installers/config.mjs';
import { must, start } from '../rig/process.ts';

const require = createRequire(import.meta.url);
const root = path.join(import.meta.dirname, '../..');
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'packed ')));
const at = (...parts: string[]) => path.join(folder, ...parts);
const MAKER = { LIFEBOAT_PUBLISHER: 'A maker', LIFEBOAT_HOMEPAGE: 'https://example.invalid' };
const FEED = { LIFEBOAT_UPDATE_URL: 'https://example.invalid/updates' };

/** Libraries and the engine take other paths once they think that they are under Electron. */
const PRETENCE = `process.versions.electron = '45.0.0';
const Module = require('node:module');
const load = Module._load;
Module._load = (name, ...rest) => load(name === 'original-fs' ? 'node:fs' : name, ...rest);`;

async function pack(platform: string, binary: string) {
  const { SENTINEL } = require('@electron/fuses/dist/constants.js');
  const electron = at(`electron-${platform}`);
  fs.mkdirSync(path.join(electron, 'resources'), { recursive: true });
  fs.writeFileSync(at('pretence.cjs'), PRETENCE);
  // Fuses are bytes that follow a mark: a version, a count, and a digit each.
  const script = `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' --require '${at('pretence.cjs')}' "$@"
exit 99 # ${SENTINEL}\x01\x08${'01110001'}\n`;
  fs.writeFileSync(path.join(electron, binary), script, { mode: 0o755 });
  const env = { ...process.env, ...MAKER, ...(platform === 'linux' && FEED) };
  await must(process.execPath, ['e2e/packages/pack.mjs', platform, electron, at(platform)], {
    cwd: root,
    env,
  });
  return at(
    platform,
    fs.readdirSync(at(platform)).find((name) => name.endsWith('-unpacked')),
  );
}

const filesIn = (place: string) =>
  fs
    .readdirSync(place, { recursive: true, encoding: 'utf8' })
    .filter((name) => fs.statSync(path.join(place, name)).isFile());

afterAll(() => fs.rmSync(folder, { recursive: true }));

describe('the configuration', () => {
  const { validateConfiguration } = require('app-builder-lib/out/util/config/config.js');
  const validate = (config) => validateConfiguration(config, { isEnabled: false });

  test.each(['linux', 'darwin', 'win32'])('for %s fits electron-builder’s schema', async (platform) => {
    await validate(configuration(platform, MAKER));
    const config = configuration(platform, { ...MAKER, ...FEED });
    await validate(config);
    await expect(validate({ ...config, msi: { perMachin: true } })).rejects.toThrow('msi');
  });

  test('has a feed only if given a safe one, and then insists on signing', () => {
    expect(configuration('win32', {})).toMatchObject({ publish: null, win: { forceCodeSigning: false } });
    const signed = { forceCodeSigning: true };
    expect(configuration('win32', FEED)).toMatchObject({ win: signed, mac: signed });
    for (const LIFEBOAT_UPDATE_URL of ['http://example.invalid', 'example.invalid'])
      expect(() => configuration('win32', { LIFEBOAT_UPDATE_URL })).toThrow('https://');
  });

  test('refuses a deb with no maker, and a package for another kind of machine', () => {
    expect(() => configuration('linux', {})).toThrow('LIFEBOAT_PUBLISHER');
    const { beforePack } = configuration('win32', {});
    expect(() => beforePack({ electronPlatformName: 'win32', arch: 1 })).toThrow('built on win32-x64');
  });
});

describe('packed for Linux', () => {
  let app: string;
  const inside = (...parts: string[]) => path.join(app, 'resources', ...parts);
  beforeAll(async () => {
    app = await pack('linux', 'electron');
    fs.mkdirSync(at('bin'));
    fs.symlinkSync(path.relative(at('bin'), inside('bin/lifeboat')), at('bin/lifeboat'));
  }, 300_000);

  test('it holds all that was built, and every library that any of it names', () => {
    require('@electron/asar').extractAll(inside('app.asar'), at('whole'));
    const built = filesIn(path.join(root, 'dist')).filter((name) => !name.endsWith('.bytecode'));
    expect(filesIn(at('whole/dist')).sort()).toEqual(built.sort());
    const named = built
      .filter((name) => /^(node|preload)\/.*js$/.test(name))
      .map((name) => fs.readFileSync(at('whole/dist', name), 'utf8'))
      .flatMap((code) => [
        ...code.matchAll(
          /^(?!\s*(?:\*|\/[/*])).*?(?:^import (?:.* from )?|\bimport\(|require\()"([@\w][\w@/:.-]*)"/gm,
        ),
      ])
      .map(([, name]) => name)
      .filter((name) => !isBuiltin(name) && name !== 'electron');
    expect(named).toContain('ssh2');
    const packed = createRequire(at('whole/package.json'));
    for (const name of new Set(named)) expect(packed.resolve(name)).toContain(at('whole/node_modules'));
  });

  test.each([
    ['node/licences.md', 'electron-updater'],
    ['node/commands.licences.md', 'commander'],
    ['renderer/licences.md', 'svelte'],
    ['renderer/licences.md', '@fontsource-variable/inter'],
  ])('%s has the licence of %s, which is bundled', (file, library) => {
    expect(fs.readFileSync(inside('app.asar.unpacked/dist', file), 'utf8')).toContain(`## ${library} - `);
  });

  test('it holds this machine’s native libraries, outside the archive, and no others', () => {
    const native = filesIn(inside('app.asar.unpacked')).filter((name) => name.endsWith('.node'));
    expect(native.filter((name) => !name.includes(`linux-${process.arch}`))).toEqual([]);
    expect(native.join()).toMatch(/lzma.*sqlite/);
  });

  test('its fuses are set, and it knows its feed', async () => {
    const { getCurrentFuseWire, FuseV1Options } = require('@electron/fuses');
    const wire = await getCurrentFuseWire(path.join(app, 'lifeboat-desktop'));
    const on = Object.keys(wire).filter((fuse) => wire[fuse] === '1'.charCodeAt(0));
    expect(on.map((fuse) => FuseV1Options[fuse])).toEqual([
      'RunAsNode',
      'EnableEmbeddedAsarIntegrityValidation',
      'OnlyLoadAppFromAsar',
    ]);
    expect(fs.readFileSync(inside('app-update.yml'), 'utf8')).toContain(FEED.LIFEBOAT_UPDATE_URL);
  });

  test('its command line, linked onto the PATH, syncs, verifies and restores', async () => {
    const env = { ...process.env, PATH: `${at('bin')}:${process.env.PATH}` };
    const { stdout } = await must(process.execPath, ['e2e/packages/start.mjs'], { cwd: root, env });
    expect(stdout).toContain('all worked');
  });

  test('its service serves the window, and makes a copy in its worker', async () => {
    const serving = start(at('bin/lifeboat'), ['serve'], {
      env: { ...process.env, LIFEBOAT_HOME: at('home') },
    });
    try {
      const [address] = await serving.printed(/http:\S+/);
      const call = (name: string) =>
        fetch(`${address}calls/${name}`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: '{}',
        }).then((answer) => answer.json());
      const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(address)).text());
      expect((await fetch(new URL(script, address))).status).toBe(200);
      expect(await call('startPractice')).toMatchObject({ ok: true });
      const verdict = async () => (await call('overview')).value.mirrors[0]?.verdict;
      await expect.poll(verdict, { timeout: 120_000, interval: 500 }).toBe('fresh');
    } finally {
      serving.child.kill();
      await serving.done;
    }
  });
});

describe('packed for Windows', () => {
  let app: string;
  beforeAll(async () => void (app = await pack('win32', 'electron.exe')), 300_000);

  test('what its launcher names is there, and Pageant’s helper is a real file', () => {
    const launcher = fs.readFileSync(path.join(app, 'resources/bin/lifeboat.cmd'), 'utf8');
    const named = [...launcher.matchAll(/"%~dp0([^"]+)"/g)].map(([, name]) => name.replaceAll('\\', '/'));
    expect(named).toHaveLength(2);
    const wanted = [...named, '../app.asar.unpacked/node_modules/ssh2/util/pagent.exe'];
    expect(wanted.filter((name) => !fs.existsSync(path.join(app, 'resources/bin', name)))).toEqual([]);
  });

  test('the MSI’s project is per-machine, and gains the PATH and the policy’s folder', async () => {
    const { Packager, WinPackager, Arch } = require('app-builder-lib');
    const { default: MsiTarget } = require('app-builder-lib/out/targets/MsiTarget.js');
    const {
      getEffectiveOptions,
    } = require('app-builder-lib/out/options/CommonWindowsInstallerConfiguration.js');
    const { AppInfo } = require('app-builder-lib/out/appInfo.js');
    const config = configuration('win32', MAKER);
    const packager = new Packager({ projectDir: root, config });
    await packager.validateConfig();
    packager._appInfo = new AppInfo(packager, null);
    // Converting the icon would download a tool.
    const windows = Object.assign(new WinPackager(packager), { getIconPath: async () => null });
    const target = new MsiTarget(windows, folder);
    const project = at('project.wxs');
    fs.writeFileSync(
      project,
      await target.writeManifest(app, Arch.x64, getEffectiveOptions(target.options, windows)),
    );
    config.msiProjectCreated(project);
    const text = fs.readFileSync(project, 'utf8');
    expect(text).toMatch(/Id="ALLUSERS"[^>]*Value="1"/);
    expect(text).toMatch(/lifeboat\.cmd[^>]*><Environment [^>]*><CreateFolder .*\s*<\/Component>/);
    expect(text).toContain('<Directory Id="POLICYFOLDER"');
  });
});
