import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { must, start } from '../rig/process.ts';
import { freePort } from '../rig/sshd.ts';

const REALM = 'STUDIO.TEST';

/** A realm in a temporary folder, with its KDC on loopback. Programs started later in the test belong to it. */
export async function openRealm() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'realm-'));
  const at = (name: string) => path.join(folder, name);
  const address = `127.0.0.1:${await freePort()}`;
  const noLookups = ['dns_lookup_kdc', 'dns_lookup_realm', 'dns_canonicalize_hostname', 'rdns'];
  const config = [
    '[libdefaults]',
    `default_realm = ${REALM}`,
    'qualify_shortname = ""',
    ...noLookups.map((name) => `${name} = false`),
    '[realms]',
    `${REALM} = {`,
    ...['kdc', 'kdc_listen', 'kdc_tcp_listen'].map((name) => `${name} = ${address}`),
    `database_name = ${at('principals')}`,
    `key_stash_file = ${at('stash')}`,
    '}',
    '[logging]',
    'default = STDERR\n',
  ];
  fs.writeFileSync(at('krb5.conf'), config.join('\n'));
  vi.stubEnv('KRB5_CONFIG', at('krb5.conf'));
  vi.stubEnv('KRB5_KDC_PROFILE', at('krb5.conf'));
  vi.stubEnv('KRB5_KTNAME', at('keytab'));
  vi.stubEnv('KRB5CCNAME', `FILE:${at('tickets')}`);
  vi.stubEnv('KRB5RCACHEDIR', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(folder, { recursive: true });
  });

  const { username } = os.userInfo();
  await must('kdb5_util', ['create', '-s', '-P', 'throwaway']);
  for (const principal of [username, 'host/127.0.0.1']) {
    await must('kadmin.local', ['addprinc', '-randkey', principal]);
    await must('kadmin.local', ['ktadd', '-k', at('keytab'), principal]);
  }
  const kdc = start('krb5kdc', ['-n']);
  onTestFinished(() => void kdc.child.kill());
  await kdc.printed(/commencing operation/);
  return { getTicket: () => must('kinit', ['-k', username]) };
}
