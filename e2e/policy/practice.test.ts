import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { addMirror, mirrorNames, mirrorStatus, syncMirror } from '../../electron/engine/index.ts';
import { followPolicy } from '../../electron/engine/provision/provision.ts';
import { practiceMirrorFolder, studioFolder } from '../../electron/practice/places.ts';
import { openStudio } from '../../electron/practice/studio.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';

const { site } = useSite();
afterEach(() => void vi.unstubAllEnvs());

/** Returns the fleet's folder. */
function strictPolicy(own: string) {
  const { at, sshConfig, tree } = site();
  fs.mkdirSync(at(own, 'fleet'), { recursive: true });
  fs.writeFileSync(
    at(own, 'policy.toml'),
    `machine = "laptop"\nssh_config = "${sshConfig}"\nfleet = "studio-lan:${at(own, 'fleet')}"
paused = true\nallow_other_mirrors = false\nrequire_encryption = true
[[mirror]]\nname = "film"\nsource = "studio-lan:${tree}"\nfolder = "${at(own, 'film')}"`,
  );
  vi.stubEnv('LIFEBOAT_POLICY', at(own, 'policy.toml'));
  return at(own, 'fleet');
}

test('the demo runs under the strictest policy, and neither it nor what it keeps reaches the fleet', async () => {
  const fleet = strictPolicy('demo');
  await lifeboatAt(site()).must('demo', '--keep', site().at('kept'));
  const { stderr } = await lifeboatAt(site(), 'kept/settings').must('verify', 'film');
  expect(stderr).toBe('');
  expect(fs.readdirSync(fleet)).toEqual([]);
  expect(fs.existsSync(site().at('demo', 'film'))).toBe(false);
});

test("the practice mirror syncs under the strictest policy, and is left out of the machine's report", async () => {
  const fleet = strictPolicy('app');
  const home = site().at('app', 'home');
  await followPolicy(home);
  const studio = await openStudio(studioFolder(home), { link: { bitsPerSecond: 1e9, roundTripMs: 0 } });
  try {
    const { source, sshConfig } = studio;
    await addMirror({ name: 'practice', source, sshConfig, folder: practiceMirrorFolder(home) }, { home });
    expect((await syncMirror('practice', {}, { home })).outcome).toBe('synced');
  } finally {
    await studio.close();
  }
  expect(mirrorStatus(home, 'practice')).toMatchObject({ paused: false, notices: [] });
  await expect(syncMirror('film', {}, { home })).rejects.toMatchObject({ code: 'paused' });
  expect(mirrorNames(home)).toEqual(['film', 'practice']);
  const reports = fs
    .readdirSync(fleet)
    .map((file) => JSON.parse(fs.readFileSync(`${fleet}/${file}`, 'utf8')));
  expect(reports).toMatchObject([{ copies: [{ mirror: 'film' }] }]);
});
