// The electron package ships without its binary, and would fetch it on first use, noisily and with no time limit.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT, run } from './steps.mjs';

const PACKAGE = path.join(ROOT, 'node_modules/electron');
const STALL_MS = 20_000;
const LOOK_MS = 1000;

/** @returns {string | undefined} */
export function installedBinary() {
  const pathFile = path.join(PACKAGE, 'path.txt');
  const name = fs.existsSync(pathFile) ? fs.readFileSync(pathFile, 'utf8') : 'electron';
  const binary = path.join(process.env.ELECTRON_OVERRIDE_DIST_PATH ?? path.join(PACKAGE, 'dist'), name);
  return fs.existsSync(binary) ? binary : undefined;
}

/**
 * @param {string} folder
 * @returns {number} 0 if the folder is absent, or changes under the count.
 */
function bytesIn(folder) {
  try {
    const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const entries = names.map((name) => fs.lstatSync(path.join(folder, name)));
    return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
  } catch {
    return 0;
  }
}

/** A slow line may take as long as it likes; the download is given up only when it stops growing. */
async function download() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-electron-'));
  const giveUp = new AbortController();
  const stall = setTimeout(() => giveUp.abort(), STALL_MS);
  let seen = 0;
  const watch = setInterval(() => {
    const bytes = bytesIn(scratch) + bytesIn(path.join(PACKAGE, 'dist'));
    if (bytes === 0 || bytes === seen) return;
    if (seen === 0) console.error('Downloading Electron...');
    seen = bytes;
    stall.refresh();
  }, LOOK_MS);

  const env = { ...process.env, TMPDIR: scratch, TEMP: scratch };
  await run(process.execPath, [path.join(PACKAGE, 'install.js')], {
    env,
    stdio: 'ignore',
    signal: giveUp.signal,
  });
  clearInterval(watch);
  clearTimeout(stall);
  fs.rmSync(scratch, { recursive: true, force: true });
}

/** @returns {Promise<string | undefined>} The binary's path, after downloading it if need be. */
export async function obtainElectron() {
  if (!installedBinary()) await download();
  return installedBinary();
}
