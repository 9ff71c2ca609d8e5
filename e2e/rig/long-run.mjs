import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { locate, SEARCH_PATH, SSHD } from '../../build/tools.mjs';

/**
 * Runs `e2e/FOLDER/main.ts`, beneath the command `wrapper` if there is one. It can be deaf for minutes while it
 * writes or compares a tree. So this process hears Ctrl-C for it, and gives it one process group and one
 * temporary folder, with which all that it started and wrote can go at once.
 */
export async function longRun(folder, args, wrapper = []) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), `lifeboat-${folder}-`));
  const scripts = ['load.mjs', `../${folder}/main.ts`].map((file) => path.join(import.meta.dirname, file));
  const [program, ...rest] = [...wrapper, process.execPath, ...scripts, ...args];
  const child = spawn(program, rest, {
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, TMPDIR: scratch, PATH: SEARCH_PATH, LIFEBOAT_SSHD: locate(SSHD) },
  });

  function stopGroup() {
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopGroup);
  const [code] = await once(child, 'exit');
  stopGroup();
  if (code === null) console.error(`\nStopped. Removing ${scratch}...`);
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  process.exitCode = code ?? 130;
}
