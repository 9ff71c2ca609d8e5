import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { readKeyFile } from '../../electron/engine/ssh/key-file.ts';
import { must } from '../rig/process.ts';
import { openSite } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';
import { dial, expectFailure, expectToWork } from './dial.ts';

const site = await openSite();
afterAll(site.close);

const PASSPHRASE = 'sésame ouvre-toi';
const SAVINGS: Record<string, (text: string) => string | Buffer> = {
  'CRLF and a byte-order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'no last newline': (text) => text.trimEnd(),
  'blank lines around it': (text) => `\n${text}\n\n`,
};
fs.writeFileSync(site.at('passphrase'), PASSPHRASE);

/** The real server checks the file as it was made. Each other saving must give the same key. */
async function expectUsable(file: string, isLocked: boolean) {
  const askSecret = vi.fn().mockResolvedValueOnce('wrong').mockResolvedValue(PASSPHRASE);
  await expectToWork(dial(site, [`IdentityFile ${file}`], { askSecret, client: 'built-in' }));
  expect(askSecret).toHaveBeenCalledTimes(isLocked ? 2 : 0);

  const privateHalf = async (name: string) => {
    const read = readKeyFile(name);
    if (read.state === 'locked') return (await read.unlock(PASSPHRASE))?.getPrivatePEM();
    return read.state === 'open' ? read.privateKey.getPrivatePEM() : read.state;
  };
  const original = await privateHalf(file);
  for (const [name, save] of Object.entries(SAVINGS)) {
    fs.writeFileSync(site.at('saved'), save(fs.readFileSync(file, 'utf8')));
    expect(await privateHalf(site.at('saved')), name).toBe(original);
  }
}

describe.each(['ed25519', 'ecdsa -b 384', 'rsa -b 2048'])('%s', async (kind) => {
  const [type] = kind.split(' ');
  const key = site.at(type);
  fs.appendFileSync(site.at('user_key.pub'), `${await makeKey(key, '-t', ...kind.split(' '))}\n`);

  describe.each([false, true])('locked: %s', (isLocked) => {
    test.each(type === 'ed25519' ? ['RFC4716'] : ['RFC4716', 'PEM', 'PKCS8'])(
      'ssh-keygen -m %s',
      async (format) => {
        const file = `${key}-${format}-${isLocked}`;
        fs.copyFileSync(key, file);
        await must('ssh-keygen', [
          '-p',
          '-a',
          '1',
          '-m',
          format,
          '-N',
          isLocked ? PASSPHRASE : '',
          '-f',
          file,
        ]);
        await expectUsable(file, isLocked);
      },
    );

    test.each(['version=2', 'version=3,memory=64,passes=2'])('puttygen %s', async (form) => {
      const file = `${key}-${form.slice(8, 9)}-${isLocked}.ppk`;
      const lock = isLocked ? ['-P', '--new-passphrase', site.at('passphrase')] : [];
      await must('puttygen', [key, '-C', 'Zoë: laptop', '--ppk-param', form, ...lock, '-o', file]);
      await expectUsable(file, isLocked);
    });
  });
});

test.each([false, true])('Ed25519 in PKCS#8, locked: %s', async (isLocked) => {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const point = publicKey.export({ type: 'spki', format: 'der' }).subarray(-32);
  const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), point]);
  fs.appendFileSync(site.at('user_key.pub'), `ssh-ed25519 ${blob.toString('base64')}\n`);
  const lock = isLocked && { cipher: 'aes-256-cbc', passphrase: PASSPHRASE };
  fs.writeFileSync(site.at('pkcs8'), privateKey.export({ type: 'pkcs8', format: 'pem', ...lock }));
  await expectUsable(site.at('pkcs8'), isLocked);
});

test('a key that was pasted with an indent works, and one cut short is named', async () => {
  const text = fs.readFileSync(site.at('user_key'), 'utf8');
  const lines = [`IdentityFile ${site.at('pasted')}`];
  fs.writeFileSync(site.at('pasted'), `My key:\n${text.replace(/^/gm, '    ')}`);
  await expectToWork(dial(site, lines));
  fs.writeFileSync(site.at('pasted'), text.slice(0, 200));
  await expectFailure(dial(site, lines), 'sign-in-needed', 'pasted is not a private key');
  await must('mkfifo', [site.at('pipe')]);
  expect(readKeyFile(site.at('pipe')).state).toBe('unusable');
});

test('a key that would take years to unlock is not tried here', async () => {
  await must('ssh-keygen', ['-q', '-t', 'ed25519', '-a', '1', '-N', 'sesame', '-f', site.at('slow')]);
  const [begin, ...lines] = fs.readFileSync(site.at('slow'), 'utf8').trim().split('\n');
  const [end, body] = [lines.pop(), Buffer.from(lines.join(''), 'base64')];
  // After the name come two lengths, 16 bytes of salt, and the rounds.
  body[body.indexOf('bcrypt') + 6 + 8 + 16] = 0x40;
  fs.writeFileSync(site.at('slow'), [begin, body.toString('base64'), end].join('\n'));
  expect(readKeyFile(site.at('slow'))).toMatchObject({
    state: 'foreign',
    kind: 'a key that is very slow to unlock',
  });
});

test('a PuTTY key that is not read here gets the command that converts it', async () => {
  await must('puttygen', [site.at('user_key'), '-o', site.at('odd.ppk')]);
  const text = fs.readFileSync(site.at('odd.ppk'), 'utf8');
  fs.writeFileSync(site.at('odd.ppk'), text.replace('File-3', 'File-4'));
  const connecting = dial(site, [`IdentityFile ${site.at('odd.ppk')}`]);
  const { message } = await expectFailure(connecting, 'sign-in-needed', 'PuTTY');
  fs.writeFileSync(site.at('odd.ppk'), text);
  await must('sh', ['-c', message.slice(message.indexOf('puttygen'))]);
  await expectToWork(dial(site, [`IdentityFile ${site.at('odd.openssh')}`]));
});
