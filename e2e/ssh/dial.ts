import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../electron/engine/ssh/connect.ts';
import type { Connection, ConnectOptions } from '../../electron/engine/ssh/connection.ts';
import { openSite, type Site, type SiteOptions } from '../rig/site.ts';

/** A site that closes with the test. */
export async function siteForTest(options?: SiteOptions) {
  const site = await openSite(options);
  onTestFinished(site.close);
  return site;
}

/** Connects to `studio`. `lines` of ssh_config win over the usual ones; `IdentityFile` replaces the usual key. */
export async function dial(site: Site, lines: string[] = [], options: Partial<ConnectOptions> = {}) {
  const usual = fs.readFileSync(site.sshConfig, 'utf8');
  const namesKeys = lines.some((line) => /^#?IdentityFile/.test(line));
  const sshConfig = site.at('test_config');
  fs.writeFileSync(sshConfig, [...lines, namesKeys ? usual.replace(/IdentityFile.*/, '') : usual].join('\n'));
  const acceptedHostKeys = site.at('settings', 'known_hosts');
  const connection = await connect({ host: 'studio' }, { sshConfig, acceptedHostKeys, ...options });
  onTestFinished(connection.close);
  return connection;
}

export async function exec(connection: Connection, command: string) {
  const channel = await connection.exec(command);
  if (!channel) throw new Error(`The server refused ${command}`);
  return channel;
}

export async function expectToWork(connecting: Connection | Promise<Connection>) {
  expect(await text((await exec(await connecting, 'echo works')).stream)).toBe('works\n');
}

/** Also holds the message to one sentence: the cause, then the next step. */
export async function expectFailure(connecting: Promise<unknown>, code: string, words: string | RegExp) {
  const error = await connecting.then(
    () => expect.unreachable('It connected'),
    (thrown) => thrown,
  );
  expect(error).toMatchObject({ code, message: expect.stringMatching(words) });
  expect(error.message).toMatch(/^(?!.*\. [A-Z]).+; .+$/);
  return error;
}
