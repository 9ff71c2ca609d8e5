import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { must } from '../rig/process.ts';
import { openSite, type Site } from '../rig/site.ts';
import { freePort, makeKey } from '../rig/sshd.ts';
import { exec, expectFailure, expectToWork } from '../ssh/dial.ts';
import { forEachClient, sharedSite } from './clients.ts';

const site = sharedSite(openSite);
const gate = sharedSite(openSite);
const read = (file: string) => fs.readFileSync(file, 'utf8');
const fingerprintIn = async (file: string) => (await must('ssh-keygen', ['-lf', file])).stdout.split(' ')[1];
const lineFor = (server: Site, key = 'host_key') =>
  `[127.0.0.1]:${server.link.port} ${read(server.at(`${key}.pub`))}`;
const prints = { site: '', gate: '', other: '' };

/** The user's own list, under a name that needs quoting, and settings that would let ssh accept anything. */
function knowing(...lines: string[]) {
  fs.writeFileSync(site.at('my hosts'), lines.join(''));
  return [`UserKnownHostsFile "${site.at('my hosts')}"`, 'StrictHostKeyChecking no', 'UpdateHostKeys yes'];
}

const STRICT = 'StrictHostKeyChecking ask';
const throughGate = () => [
  `Host gate\nHostName 127.0.0.1\nPort ${gate.link.port}\nIdentityFile ${gate.at('user_key')}`,
  'Host studio\nProxyJump gate\nHost *',
];
const joined = (lines: string[]) => [lines.join('\n')];

beforeAll(async () => {
  await makeKey(site.at('other_key'));
  prints.site = await fingerprintIn(site.at('host_key.pub'));
  prints.gate = await fingerprintIn(gate.at('host_key.pub'));
  prints.other = await fingerprintIn(site.at('other_key.pub'));
});
beforeEach(() => fs.rmSync(site.at('settings'), { recursive: true, force: true }));

forEachClient(({ dial }) => {
  test('an unknown key is refused until it is named, and then kept in Lifeboat’s own list alone', async () => {
    const config = knowing();
    const error = await expectFailure(
      dial(site, config, { hostKey: prints.other }),
      'host-key-unknown',
      /not the/,
    );
    expect(error.details).toMatchObject({ host: 'studio', fingerprint: prints.site, keyType: 'ssh-ed25519' });
    await dial(site, config, { hostKey: prints.site });
    await expectToWork(dial(site, config));
    expect(read(site.at('settings', 'known_hosts')).trim()).toBe(lineFor(site).trim());
    expect(read(site.at('my hosts'))).toBe('');
  });

  test('accept-new takes the unknown keys of a whole chain, into Lifeboat’s own list alone', async () => {
    const config = joined(['StrictHostKeyChecking Accept-New', ...knowing(), ...throughGate()]);
    await expectToWork(dial(site, config));
    expect(read(site.at('settings', 'known_hosts'))).toBe(
      `${lineFor(gate).trim()}\n${lineFor(site).trim()}\n`,
    );
    expect(read(site.at('my hosts'))).toBe('');
  });

  test('a changed key shows both fingerprints, and only a recovery may name it, for once', async () => {
    const config = knowing(lineFor(site, 'other_key'));
    const error = await expectFailure(
      dial(site, config, { hostKey: prints.site }),
      'host-key-changed',
      /changed/,
    );
    expect(error.details).toMatchObject({
      fingerprint: prints.site,
      knownFingerprint: prints.other,
      file: site.at('my hosts'),
    });
    await expectToWork(dial(site, config, { hostKey: prints.site, mayBeReinstalled: true }));
    expect(fs.existsSync(site.at('settings', 'known_hosts'))).toBe(false);
  });

  test('a revoked key is refused, even if named', async () => {
    const config = knowing(lineFor(site), `@revoked ${lineFor(site)}`);
    const named = { hostKey: prints.site, mayBeReinstalled: true };
    await expectFailure(dial(site, config, named), 'host-key-changed', /revoked/);
  });

  test('a jump host is held to the same rules', async () => {
    const config = joined([STRICT, ...knowing(lineFor(site)), ...throughGate()]);
    const error = await expectFailure(dial(site, config), 'host-key-unknown', /gate/);
    expect(error.details).toMatchObject({ host: 'gate', fingerprint: prints.gate });
    gate.link.reset();
    await expectToWork(dial(site, config, { hostKey: prints.gate }));
    expect(gate.link.total()).toBeGreaterThan(5000);
    expect(read(site.at('my hosts'))).toBe(lineFor(site));
  });

  test('jump hosts form a chain', async () => {
    const chain = 'Host studio\nProxyJump gate,studio-lan\nHost *';
    const config = joined([STRICT, ...knowing(lineFor(site), lineFor(gate)), chain, ...throughGate()]);
    await expectFailure(dial(site, config), 'host-key-unknown', /not seen studio-lan/);
    gate.link.reset();
    const connection = await dial(site, config, { hostKey: prints.site });
    const { stream } = await exec(connection, 'head -c 500000 /dev/zero');
    expect((await buffer(stream)).length).toBe(500_000);
    expect(gate.link.total()).toBeGreaterThan(500_000);
  });

  test('a port where nothing listens is unreachable, directly or from a jump host', async () => {
    const nowhere = `Host studio\nPort ${await freePort()}\nHost *`;
    await expectFailure(dial(site, [nowhere]), 'unreachable', /refused the connection/);
    const config = joined([...knowing(lineFor(gate)), nowhere, ...throughGate()]);
    await expectFailure(dial(site, config), 'unreachable', /gate/);
  });
});

forEachClient(
  ({ dial }) => {
    test('a key in a revocation list is refused, even if named', async () => {
      await must('ssh-keygen', ['-k', '-f', site.at('revoked'), site.at('host_key.pub')]);
      const config = [...knowing(), `RevokedHostKeys ${site.at('revoked')}`];
      await expectFailure(dial(site, config, { hostKey: prints.site }), 'host-key-changed', /revoked/);
    });
  },
  { builtIn: false },
);
