import fs from 'node:fs';
import { onTestFinished, test } from 'vitest';
import { must, start } from '../rig/process.ts';
import { freePort } from '../rig/sshd.ts';
import { dial, expectFailure, siteForTest } from './dial.ts';

// The jobs themselves meet Dropbear in e2e/servers.
test('a key that Dropbear refuses is named', async () => {
  const site = await siteForTest();
  const { stdout } = await must('dropbearkey', ['-t', 'ed25519', '-f', site.at('dropbear_key')]);
  fs.writeFileSync(site.at('known_hosts'), `127.0.0.1 ${/^ssh-ed25519 .*/m.exec(stdout)?.[0]}\n`);
  const port = await freePort();
  const files = ['-r', site.at('dropbear_key'), '-P', site.at('dropbear.pid')];
  const server = start('dropbear', ['-F', '-E', '-s', '-p', `127.0.0.1:${port}`, ...files]);
  onTestFinished(() => void server.child.kill());
  await server.printed(/Not backgrounding/);
  await expectFailure(dial(site, [`Port ${port}`]), 'sign-in-needed', 'refused .*user_key');
});
