import fs from 'node:fs';
import { expect, test } from 'vitest';
import { lifeboatAt } from './rig/lifeboat.ts';
import { useSite } from './rig/mirror.ts';
import { must } from './rig/process.ts';
import { dice, differences, film, write } from './rig/trees.ts';

const { site, addMirror } = useSite();

/** A session, with the helper sent afresh. The tree is over fifty times that. */
const SESSION = 25_000;

test('a mirror made in the office carries on at home, on another machine, with no new transfer', async () => {
  const office = await addMirror();
  film(office.tree, dice(1), 300);
  write(office.tree, 'plate.exr', dice(2).bytes(1 << 20));
  await office.cli.must('set', 'film', `source=studio-lan:${office.tree}`);
  await office.sync();

  // At home the disk is mounted elsewhere, and the server has another name, port and path, and no known key.
  const [folder, exported] = [office.at('usb'), office.at('exported')];
  fs.renameSync(office.folder, folder);
  fs.renameSync(office.tree, exported);
  const config = fs
    .readFileSync(site().sshConfig, 'utf8')
    .replace('Host studio\n', 'Host vpn\n')
    .replace('Host studio-lan\n', 'Host unused\n')
    .replace(site().at('known_hosts'), office.at('none'));
  const home = lifeboatAt(office, 'laptop');
  const opened = await home.must('open', folder, '--ssh-config', write(office.at(), 'config', config));
  expect(opened.stdout).toContain('lifeboat set film source=');
  await home.must('set', 'film', `source=vpn:${exported}`);

  const { error } = (await home.json('sync', 'film')).body;
  expect(error.code).toBe('host-key-unknown');
  const { code, body } = await home.json('sync', 'film', '--host-key', error.details.fingerprint);
  expect(code).toBe(0);
  expect(body.mirrors[0]).toMatchObject({ outcome: 'synced', snapshot: null });
  expect(body.mirrors[0].wireBytes).toBeLessThan(SESSION);
  expect(differences(exported, `${folder}/current`)).toEqual([]);
  expect(fs.readFileSync(`${folder}/README.txt`, 'utf8')).toContain(`vpn:${exported}`);

  // Through another mount of the same files, inodes and change times are all new.
  const mounted = office.at('mounted');
  await must('cp', ['-a', exported, mounted]);
  await home.must('set', 'film', `source=ssh://vpn:${site().link.port}${mounted}`);
  const [again] = (await home.json('sync', 'film')).body.mirrors;
  expect(again).toMatchObject({ outcome: 'synced', changedBytes: 0 });
  expect(again.wireBytes).toBeLessThan(SESSION);
});
