// No real service manager is asked to do anything: a stand-in starts what systemd's own parser reads from the unit.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Machine } from '../../electron/engine/host/service/machine.ts';
import {
  installService,
  serviceStatus,
  uninstallService,
} from '../../electron/engine/host/service/service.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must, start } from '../rig/process.ts';

const ODD = `Zoë's "50%h" $HOME \${USER} <a&b>; \\n`;

function box(platform: NodeJS.Platform, { id = '1000', odd = ODD, failing = /^$/ } = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-service-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const at = (...parts: string[]) => path.join(root, odd, ...parts);
  fs.mkdirSync(at());
  fs.symlinkSync(process.execPath, at('node'));
  const cli = lifeboatAt({ at }, 'home');
  const ran: string[] = [];
  const machine: Machine = {
    platform,
    account: { name: 'zoe', id, userHome: at(), home: at('home'), configHome: root, systemRoot: root },
    lifeboat: [at('node'), cli.entry],
    policy: undefined,
    async run(command) {
      ran.push(command.join(' '));
      return { ok: !failing.test(command.join(' ')), output: '', complaint: 'it would not' };
    },
  };
  return {
    root,
    at,
    cli,
    machine,
    ran,
    command: [...machine.lifeboat, 'service', 'run', '--home', at('home')],
  };
}

/** Fails on any complaint, and returns the words that systemd would start. */
async function verified(file: string, root: string, ...scope: string[]) {
  const env = { PATH: process.env.PATH, HOME: root, XDG_RUNTIME_DIR: root };
  const verify = (more = {}) =>
    must('systemd-analyze', ['verify', '--man=no', ...scope, file], { env: { ...env, ...more } });
  expect((await verify()).stderr).not.toContain('lifeboat.service');
  const { stdout } = await verify({ SYSTEMD_LOG_LEVEL: 'debug' });
  const line = /Command Line: (.*)/.exec(stdout.slice(stdout.indexOf('Unit lifeboat.service')))?.[1];
  // It prints them quoted for a shell, before the step that expands variables and halves each $$.
  const words = (await must('sh', ['-c', `printf '%s\\0' ${line}`])).stdout.split('\0').slice(0, -1);
  expect(words.join().replaceAll('$$', '')).not.toContain('$');
  return words.map((word) => word.replaceAll('$$', '$'));
}

test('a user unit starts the app from odd paths, keeps its token out of the log, and can be removed', async () => {
  const { root, at, machine, ran, command } = box('linux', { failing: /linger/ });
  const file = path.join(root, 'systemd/user/lifeboat.service');
  let service: ReturnType<typeof start> | undefined;
  onTestFinished(() => void service?.child.kill('SIGKILL'));
  const { run } = machine;
  machine.run = async (words) => {
    if (words.includes('restart') || words.includes('--now')) service?.child.kill('SIGTERM');
    if (words.includes('restart')) {
      const [program, ...args] = await verified(file, root, '--user');
      expect([program, ...args]).toEqual(['/usr/bin/env', ...command]);
      service = start(program, args, { env: { HOME: at() }, cwd: '/' });
    }
    return run(words);
  };

  expect((await installService(machine, {})).notes[0]).toContain('sudo loginctl enable-linger zoe');
  expect(ran).toContain('systemctl --user enable lifeboat.service');
  const status = await serviceStatus(machine);
  expect(status).toMatchObject({ installed: true, running: true });
  expect((await fetch(String(status.address))).status).toBe(200);
  expect(fs.statSync(at('home/service/address.json')).mode & 0o077).toBe(0);

  await uninstallService(machine, {});
  expect(await service?.done).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect(await serviceStatus(machine)).toMatchObject({ installed: false, running: false, address: null });
});

test('root gets a system unit, and a service that never comes up is not called running', async () => {
  const { root, at, machine, command } = box('linux', { id: '0', odd: 'my 100% box' });
  machine.policy = at('policy.toml');
  await expect(installService(machine, { port: 8123, patienceMs: 0 })).rejects.toThrow('has not come up');
  const words = await verified(path.join(root, 'etc/systemd/system/lifeboat.service'), root);
  expect(words).toEqual([...command, '--policy', machine.policy, '--port', '8123']);
});

test('a manager that refuses leaves no entry behind, and a path that no entry can hold is refused', async () => {
  const { machine } = box('linux', { failing: /systemctl/ });
  await expect(installService(machine, {})).rejects.toThrow(
    /daemon-reload" failed \(it would not\)\. Log in as zoe/,
  );
  expect((await uninstallService(machine, {})).notes).toEqual(['It was not installed.']);
  await expect(installService(box('linux', { odd: 'a\nb' }).machine, {})).rejects.toThrow(
    'control character',
  );
  await expect(installService(box('win32', { odd: '%PATH%' }).machine, {})).rejects.toThrow('percent sign');
});

const python = async (script: string, ...args: string[]) =>
  JSON.parse((await must('python3', ['-c', `import json, sys\n${script}`, ...args])).stdout);

test('plistlib reads the launchd entry back', async () => {
  const { at, machine, command, ran } = box('darwin');
  await expect(installService(machine, { patienceMs: 0 })).rejects.toThrow('messages.log');
  const file = at('Library/LaunchAgents/app.lifeboat.service.plist');
  expect(
    await python('import plistlib; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))', file),
  ).toMatchObject({
    ProgramArguments: command,
    KeepAlive: { SuccessfulExit: false },
    StandardErrorPath: at('home/service/messages.log'),
  });
  expect(ran.at(-1)).toBe(`/bin/launchctl bootstrap gui/1000 ${file}`);
});

test('the Windows task is UTF-16 XML, whose paths survive its quoting', async () => {
  const { at, machine } = box('win32', { odd: 'Zoë & co' });
  machine.lifeboat = ['C:\\Program Files\\nodejs\\node.exe', 'C:\\R&D\\cli.js'];
  machine.policy = 'D:\\';
  await expect(installService(machine, { patienceMs: 0 })).rejects.toThrow('has not come up');
  const read = `import xml.etree.ElementTree as xml
print(json.dumps({part.tag.split('}')[1]: part.text for part in xml.parse(sys.argv[1]).iter()}))`;
  expect(await python(read, at('home/service/task.xml'))).toMatchObject({
    Command: '"C:\\Program Files\\nodejs\\node.exe"',
    Arguments: `"C:\\R&D\\cli.js" "service" "run" "--home" "${at('home')}" "--policy" "D:\\\\"`,
    ExecutionTimeLimit: 'PT0S',
  });
});

test('--dry-run names this command line and writes nothing; a taken port ends the service', async () => {
  const { at, cli } = box('linux', { odd: 'plain' });
  const { code, body } = await cli.json('service', 'install', '--dry-run');
  expect([code, fs.readdirSync(at())]).toEqual([0, ['node']]);
  expect(body.entry).toContain(`"${cli.entry}" "service" "run" "--home" "${at('home')}"`);

  const first = cli.start('serve');
  onTestFinished(async () => void (first.child.kill(), await first.done));
  const [, port] = await first.printed(/127\.0\.0\.1:(\d+)/);
  const second = await cli.run('service', 'run', '--port', port);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('already in use') });
});
