import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';
import { shell } from '../rig/scene.ts';
import { openSite } from '../rig/site.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { differences } from '../rig/trees.ts';
import { studio, wipe } from './scene.ts';

const { site, addMirror } = useSite();

test('a machine with only a read-only mirror restores to a reinstalled server, once its new key is named', async () => {
  const mirror = await addMirror();
  const good = await studio(mirror);
  const { root } = smallDisk(site(), 4);
  shell(root, `cp -a '${mirror.folder}' carried; mount -o remount,bind,ro .`);
  const rebuilt = await openSite({ sftpOnly: true });
  onTestFinished(rebuilt.close);
  const remembered = `[127.0.0.1]:${rebuilt.link.port} ${fs.readFileSync(site().at('host_key.pub'), 'utf8')}`;
  fs.writeFileSync(rebuilt.at('known_hosts'), remembered);

  const rescue = lifeboatAt(mirror, 'rescue');
  expect((await rescue.run('open', path.join(root, 'carried'))).stdout).toContain('read-only here');
  const args = ['restore', 'film', `studio:${rebuilt.tree}`, '--ssh-config', rebuilt.sshConfig];
  const { error } = (await rescue.json(...args)).body;
  expect(error.code).toBe('host-key-changed');
  expect(error.message).toContain(`--host-key ${error.details.fingerprint}`);
  const wrong = await rescue.json(...args, '--host-key', error.details.knownFingerprint);
  expect(wrong.body.error.code).toBe('host-key-changed');
  expect(fs.readdirSync(rebuilt.tree)).toEqual([]);

  const { code, body } = await rescue.json(...args, '--host-key', error.details.fingerprint);
  expect({ code, ...body }).toMatchObject({ code: 0, transport: 'sftp', proof: { files: 8 } });
  expect(differences(good, rebuilt.tree)).toEqual([]);
  expect(path.dirname(body.report.html)).toBe(mirror.at('rescue/reports'));
  expect((await rescue.json(...args)).body.error.code).toBe('host-key-changed');
});

test('the commands that a restore or a plan gives next are enough for a server with a new key', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  wipe(mirror.tree);
  await mirror.sync();
  expect(mirror.status().verdict).toBe('held');
  const rebuilt = await openSite();
  onTestFinished(rebuilt.close);
  const keyOf = ({ at }) => String(shell(at(), 'ssh-keygen -lf host_key.pub')).split(' ')[1];
  const old = fs.readFileSync(site().at('host_key.pub'), 'utf8');
  fs.writeFileSync(rebuilt.at('known_hosts'), `[127.0.0.1]:${rebuilt.link.port} ${old}`);
  const target = `studio:${rebuilt.tree}`;
  const way = ['--ssh-config', rebuilt.sshConfig, '--host-key', keyOf(rebuilt)];
  const planned = await mirror.cli.must(
    'reconcile',
    'film',
    '--plan',
    mirror.at('plan.csv'),
    '--server',
    target,
    ...way,
  );
  expect(planned.stdout.trim().endsWith(way.join(' '))).toBe(true);
  const { stdout } = await mirror.cli.must('restore', 'film', target, ...way);
  for (const [, words] of stdout.matchAll(/^ {2}lifeboat (.*)/gm)) await mirror.cli.must(...words.split(' '));
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', source: target });
});
