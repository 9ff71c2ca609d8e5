// `npm run build`: runs every Vite configuration in this folder.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { fail, ROOT } from './steps.mjs';

process.chdir(ROOT);

for (const name of fs.readdirSync('build').sort()) {
  if (!/^vite\..+\.config\.ts$/.test(name)) continue;
  await build({ configFile: path.join('build', name) }).catch((error) => fail(`${name}: ${error.message}`));
}

fs.cpSync('build/tray', 'dist/tray', { recursive: true });
fs.chmodSync('dist/node/cli.js', 0o755);
