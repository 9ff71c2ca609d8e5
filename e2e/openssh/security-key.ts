import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { must } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';

/** Makes a key that lives on a software token, and lets it into the site. It signs only after `touch`. */
export async function plugInSecurityKey(site: Site, passphrase = '') {
  const [provider, touched, key] = ['token.so', 'touched', 'token_key'].map((name) => site.at(name));
  const source = fileURLToPath(new URL('security-key.c', import.meta.url));
  await must('gcc', ['-shared', '-fPIC', `-DTOUCH="${touched}"`, '-o', provider, source]);
  const line = await makeKey(key, '-t', 'ed25519-sk', '-w', provider, '-a', '1', '-N', passphrase);
  fs.appendFileSync(site.at('user_key.pub'), `${line}\n`);
  return {
    config: [`IdentityFile ${key}`, `SecurityKeyProvider ${provider}`],
    touch: () => fs.writeFileSync(touched, ''),
  };
}
