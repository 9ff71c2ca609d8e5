// As root: node e2e/contract/make-fixture.mjs NAME
// Writes NAME.tar.gz and NAME.json. It runs in private namespaces, as "ann" on "laptop-17" under an empty /srv,
// so that nothing of the computer that made them is in them.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';

const [script, name, inside] = process.argv.slice(1);
const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
if (!name || fs.existsSync(beside(`${name}.tar.gz`)))
  throw new Error('Give a new name, such as the version. A released fixture is never made again.');

if (!inside) {
  const words = ['--mount', '--uts', process.execPath, '--expose-gc', script, name, 'inside'];
  process.exit(spawnSync('unshare', words, { stdio: 'inherit' }).status ?? 1);
}

// Vite loads the TypeScript, and stays open for what the commands load late. It listens on no port.
const vite = await createServer({
  configFile: false,
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, ws: false, watch: null },
});
const { makeFixture } = await vite.ssrLoadModule(beside('make-fixture.ts'));
const DISGUISE = `
  mount -t tmpfs tmpfs /srv; mkdir /srv/ann; hostname laptop-17
  { echo ann:x:0:0::/srv/ann:/bin/sh; grep ^sshd: /etc/passwd; } > /srv/passwd; echo crew:x:0: > /srv/group
  echo 'ann:*:1:0:99999:7:::' > /srv/shadow
  for file in passwd group shadow; do mount --bind /srv/$file /etc/$file; done`;
execFileSync('sh', ['-ec', DISGUISE]);
Object.assign(process.env, { HOME: '/srv/ann', TMPDIR: '/srv', USER: 'ann', LOGNAME: 'ann' });
await makeFixture(beside(name)).finally(() => vite.close());
