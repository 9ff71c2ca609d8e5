import fs from 'node:fs';
import { expect, test } from 'vitest';
import { admit, keylessConfig } from '../confine/laptop.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';
import { put } from '../rig/scene.ts';
import { write } from '../rig/trees.ts';

const { site } = useSite();
const THREE_DAYS_MS = 3 * 86_400_000;

/** The built command, on a computer with this host name and home folder, some time ago. */
function computer(name: string, agoMs = 0) {
  const cli = lifeboatAt(site(), `${name}/lifeboat`);
  const disguise = `
    require('node:os').hostname = () => '${name}';
    require('node:module').syncBuiltinESMExports();
    const now = Date.now;
    Date.now = () => now() - ${agoMs};`;
  const NODE_OPTIONS = `--require ${write(site().at(name), 'disguise.cjs', disguise)}`;
  Object.assign(cli.options.env, { HOME: site().at(name), NODE_OPTIONS });
  return cli;
}

test('of three machines set up from one policy with confined keys, fleet picks the fresh and sound one', async () => {
  const { at, tree, sshConfig } = site();
  const fleet = `studio:${at('fleet')}`;
  put(tree, 'shots/one', 'a take');
  const policy = write(
    at(),
    'policy.toml',
    `ssh_config = "${keylessConfig(site())}"
     fleet = "${fleet}"
     allow_key_setup = false
     [[mirror]]
     name = "film"
     source = "studio:${tree}"
     folder = "~/Mirrors/film"
     stale_after = "2d"`,
  );
  const [asleep, rotten, sound] = [computer('asleep', THREE_DAYS_MS), computer('rotten'), computer('sound')];
  for (const cli of [asleep, rotten, sound]) {
    await cli.must('provision', policy);
    if (cli === sound) await cli.must('key', 'show');
    const { body } = await cli.json('authorize', '--helper', at('helper.py'), '--export', at('helper.py'));
    admit(site(), body.servers[0].line);
  }

  await asleep.must('sync');
  const then = new Date(Date.now() - THREE_DAYS_MS);
  fs.utimesSync(at('fleet/asleep.json'), then, then);
  put(tree, 'shots/two', 'another');
  await sound.must('sync');
  await rotten.must('sync');
  fs.writeFileSync(at('rotten/Mirrors/film/current/shots/one'), 'a tAke');
  expect((await rotten.run('verify', 'film')).code).toBe(4);

  const admin = lifeboatAt(site(), 'admin');
  const { code, body } = await admin.json('fleet', fleet, '--ssh-config', sshConfig);
  expect(code).toBe(0);
  expect(body).toMatchObject({
    problems: [],
    warnings: [],
    mirrors: [{ name: 'film', freshCopies: 1, best: { machine: 'sound', snapshot: 's1', files: 2 } }],
    copies: [
      { machine: 'sound', mirror: 'film', verdict: 'fresh', best: true },
      { machine: 'asleep', mirror: 'film', verdict: 'stale', best: false },
      { machine: 'rotten', mirror: 'film', verdict: 'damaged', best: false },
    ],
  });
  expect(body.copies.map(({ lastSync }) => lastSync.confined)).toEqual([true, true, true]);
  expect(await sound.json('fleet')).toMatchObject({ code: 1, body: { error: { code: 'forbidden' } } });

  expect((await admin.must('fleet', at('fleet'))).stdout).toMatch(
    /lend it one.*rotten has 1 problem to repair/s,
  );

  await sound.must('set', 'film', `ssh-config=${sshConfig}`);
  await sound.must('sync');
  expect((await sound.must('status')).stdout).toContain('a key that is not confined');
  expect((await admin.must('fleet', at('fleet'))).stdout).toMatch(/sound +fresh .* unconfined /);
});
