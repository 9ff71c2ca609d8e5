import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Visit } from '../electron/engine/setup/visit.ts';
import { LINKS } from './rig/link.ts';
import { dice, write } from './rig/trees.ts';
import { siteForTest } from './ssh/dial.ts';

describe.each(['helper', 'sftp'])('over %s alone', (transport) => {
  async function begin() {
    const only = transport === 'sftp' ? { sftpOnly: true } : { sshd: ['Subsystem sftp /bin/false'] };
    const site = await siteForTest(only);
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const context = { home: site.at('settings'), signal: leaving.signal };
    const visit = await Visit.begin(
      { server: 'studio', sshConfig: site.sshConfig, transport: 'auto' },
      context,
    );
    return { site, visit, context };
  }

  test('one sign-in browses, sizes and measures, and outlives a wrong path', async () => {
    const { site, visit, context } = await begin();
    write(site.tree, 'shots/[a]/plate.exr', dice(1).bytes(300_000));
    write(site.tree, 'shots/note.tmp', 'tmp');
    for (let index = 0; index < 60; index++) write(site.tree, `audio/${index}.wav`, 'wave');
    write(site.tree, 'cut.edl', 'final');
    fs.symlinkSync('shots', site.at('tree', '.latest'));

    await expect(visit.browse(site.at('nowhere'), context)).rejects.toMatchObject({ code: 'source-missing' });
    const top = await visit.browse(site.tree, context);
    expect(top.children.map(({ name }) => name)).toEqual(['audio', 'shots', '.latest']);
    expect((await visit.browse(`${site.tree}/.latest`, context)).path).toBe(site.at('tree', 'shots'));
    expect(await visit.choose(site.tree, context)).toMatchObject({
      source: `studio:${site.tree}`,
      transport,
    });

    const { whole, rows } = visit.outline([], ['shots', 'audio']);
    expect(whole).toEqual({ files: 63, bytes: 300_248 });
    expect(rows.slice(0, 4).map(({ name }) => name)).toEqual(['shots', '[a]', 'note.tmp', 'audio']);
    expect(rows.find(({ kind }) => kind === 'rest')?.whole).toEqual({ files: 10, bytes: 40 });
    expect(visit.outline([rows[1]?.pattern ?? '', '*.tmp'], []).kept).toEqual({ files: 61, bytes: 245 });

    site.link.reset();
    expect(await visit.measure(['/shots/'])).toMatchObject({
      bytes: 245,
      bytesPerSecond: expect.any(Number),
    });
    expect(site.link.bytes.down, 'what is left out is not sampled').toBeLessThan(100_000);
    expect(await visit.measure(['*'])).toEqual({ files: 0, bytes: 0, bytesPerSecond: null, seconds: 0 });
    expect(site.serverLog().match(/Accepted publickey/g)).toHaveLength(1);
  });

  test('a slow link is measured with a small part of the tree', async () => {
    const { site, visit, context } = await begin();
    for (let index = 0; index < 3; index++) write(site.tree, `${index}.exr`, dice(index).bytes(10_000_000));
    await visit.choose(site.tree, context);
    site.link.shape = LINKS.dsl;
    site.link.reset();
    const { bytesPerSecond } = await visit.measure([]);
    expect(bytesPerSecond).toBeGreaterThan(0);
    expect(site.link.bytes.down).toBeLessThan(12_000_000);
  });
});
