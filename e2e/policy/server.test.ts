import fs from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { setPaused, syncMirror } from '../../electron/engine/index.ts';
import { followPolicy } from '../../electron/engine/provision/provision.ts';
import { replaceHostKey } from '../../electron/engine/setup/replace-host-key.ts';
import { fingerprintOf } from '../../electron/engine/ssh/known-hosts.ts';
import { openSite } from '../rig/site.ts';

let site: Awaited<ReturnType<typeof openSite>>;
const publicKey = (name: string) => fs.readFileSync(site.at(`${name}.pub`), 'utf8').trim();
const fingerprint = (name: string) => fingerprintOf(Buffer.from(publicKey(name).split(' ')[1], 'base64'));

function rule(home: string, top: string, sshConfig = site.sshConfig) {
  const film = `[[mirror]]\nname = "film"\nsource = "studio-lan:${site.at('tree')}"\nfolder = "${home}-copy"`;
  fs.writeFileSync(site.at('policy.toml'), `ssh_config = "${sshConfig}"\n${top}\n${film}`);
  vi.stubEnv('LIFEBOAT_POLICY', site.at('policy.toml'));
}

beforeAll(async () => {
  site = await openSite();
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
});
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => site.close());

test.each(['built-in', 'openssh'])(
  'with the %s client a pinned host accepts its key alone',
  async (client) => {
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    const home = site.at(client);
    const real = fingerprint('host_key');
    // The user's known_hosts vouches for the real key, and the policy for another.
    rule(home, `[host_keys]\nSTUDIO-lan = "${fingerprint('user_key')}"`);
    await followPolicy(home);
    const refusal = { code: 'host-key-changed', message: expect.stringContaining('policy.toml pins') };
    await expect(replaceHostKey({ name: 'film', fingerprint: real }, { home })).rejects.toMatchObject(
      refusal,
    );
    await expect(syncMirror('film', { hostKey: real }, { home })).rejects.toMatchObject(refusal);

    const stranger = site.at('stranger_config');
    fs.writeFileSync(stranger, `UserKnownHostsFile /dev/null\n${fs.readFileSync(site.sshConfig, 'utf8')}`);
    rule(
      home,
      `[host_keys]\n"127.0.0.1" = ["${fingerprint('user_key')}", "${publicKey('host_key')}"]`,
      stranger,
    );
    await followPolicy(home);
    await syncMirror('film', {}, { home });
    expect(fs.readFileSync(`${home}-copy/current/cut.edl`, 'utf8')).toBe('final');
  },
);

test("the policy's pause stops a sync that is running, and only the policy lifts it", async () => {
  const home = site.at('incident');
  rule(home, '');
  await followPolicy(home);
  const refusal = { code: 'paused', message: expect.stringContaining('policy.toml has paused every mirror') };
  const onProgress = vi.fn(() => rule(home, 'paused = true'));
  await expect(syncMirror('film', {}, { home, onProgress })).rejects.toMatchObject(refusal);
  expect(onProgress).toHaveBeenCalled();
  expect(fs.readdirSync(`${home}-copy/current`)).toEqual([]);
  expect(() => setPaused(home, 'film', false)).toThrow(/has paused/);
  rule(home, 'paused = false');
  await syncMirror('film', {}, { home });
  expect(fs.readdirSync(`${home}-copy/current`)).toEqual(['cut.edl']);
});
