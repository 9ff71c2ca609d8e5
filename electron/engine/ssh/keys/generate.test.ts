import ssh2 from 'ssh2';
import { expect, it, vi } from 'vitest';
import { generateKey } from './generate.ts';

function ruinedPair(): ssh2.utils.KeyPairReturn {
  for (let attempt = 0; attempt < 20_000; attempt++) {
    const pair = ssh2.utils.generateKeyPairSync('ed25519');
    if (Buffer.from(pair.public.split(' ')[1] ?? '', 'base64').length < 51) return pair;
  }
  throw new Error('ssh2 no longer drops leading zero bytes: generateKey need not retry.');
}

it('passes over a key that ssh2 generated with a byte missing', () => {
  const ruined = ruinedPair();
  const generate = vi.spyOn(ssh2.utils, 'generateKeyPairSync').mockReturnValueOnce(ruined);
  const { text, parsed } = generateKey();
  expect(generate.mock.calls.length).toBeGreaterThan(1);
  expect(text).not.toBe(ruined.private);
  expect(parsed.verify('message', parsed.sign('message'))).toBe(true);
});
