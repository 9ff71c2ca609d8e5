import fs from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { must, start } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';

let agents = 0;

/** A real agent that holds these files of the site until the test ends. Returns the ssh_config line that names it. */
export async function startAgent(site: Pick<Site, 'at'>, keys: string[]) {
  const socket = site.at(`agent${++agents}`);
  const agent = start('ssh-agent', ['-D', '-a', socket], {
    // Asked to confirm a signature, it then says no, and opens no window.
    env: { ...process.env, SSH_ASKPASS: 'false' },
  });
  onTestFinished(() => void agent.child.kill());
  await vi.waitUntil(() => fs.existsSync(socket), 30_000);
  await must('ssh-add', keys, { cwd: site.at(), env: { ...process.env, SSH_AUTH_SOCK: socket } });
  return `IdentityAgent ${socket}`;
}
