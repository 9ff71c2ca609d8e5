// Runs the cases in a sandbox, and names the one that was running if it hangs or dies.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { fileURLToPath } from 'node:url';

const HUNG_MS = 120_000;
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** `plan` is as in cases.ts. Resolves with one result a target, and hands each to `onResult` as it ends. */
export async function fuzz(plan, onResult = () => undefined) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-fuzz-'));
  const namespaces = ['--mount', '--net', '--pid', '--kill-child'];
  if (process.getuid() !== 0) namespaces.push('--map-root-user');
  const command = [path.resolve(here('../..')), process.execPath, here('load.mjs'), JSON.stringify(plan)];
  const child = spawn('unshare', [...namespaces, 'sh', here('sandbox.sh'), root, ...command], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
  });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), HUNG_MS);
  const results = [];
  let running = 'the start';
  readline.createInterface(child.stdout).on('line', (line) => {
    const { begins, result } = JSON.parse(line);
    watchdog.refresh();
    running = begins ?? running;
    if (result) onResult(results[results.push(result) - 1]);
  });
  try {
    const [code] = await once(child, 'close');
    if (code !== 0) throw new Error(`The fuzzer ${child.killed ? 'hung' : 'died'} at ${running}.`);
    return results;
  } finally {
    clearTimeout(watchdog);
    fs.rmdirSync(root);
  }
}
