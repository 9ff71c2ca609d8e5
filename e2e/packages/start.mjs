// `npm run test:installed [-- COMMAND...]`: rehearses with the `lifeboat` on the PATH, or with that command.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runnerImport } from 'vite';

const { module } = await runnerImport(path.join(import.meta.dirname, 'rehearsal.ts'));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-installed-'));
try {
  await module.rehearse(process.argv.length > 2 ? process.argv.slice(2) : ['lifeboat'], folder);
  console.log('Sync, verify and restore all worked.');
} finally {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
