import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { objectionToKeySetup } from './policy.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'policy-'));
const NO = '# Zoë’s rules\r\nallow_key_setup = false\r\n';
let count = 0;

function objectionTo(make: string | Buffer | ((file: string) => unknown)) {
  const file = path.join(folder, `${count++}.toml`);
  if (typeof make === 'function') make(file);
  else fs.writeFileSync(file, make);
  vi.stubEnv('LIFEBOAT_POLICY', file);
  return objectionToKeySetup(path.join(folder, 'home'));
}

afterAll(() => {
  vi.unstubAllEnvs();
  fs.rmSync(folder, { recursive: true });
});

test.each([
  '',
  'allow_key_setup = true',
  '# allow_key_setup = false',
  '[[mirror]]\nname = "film"\nsource = "studio:/film"\nfolder = "~/film"',
])('%j allows a key', (text) => expect(objectionTo(text)).toBeUndefined());

test.each([
  ['CRLF', NO],
  ['a byte-order mark', `\ufeff${NO}`],
  ['UTF-16', Buffer.from(`\ufeff${NO}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${NO}`, 'utf16le').swap16()],
  ['Latin-1', Buffer.from(NO.replace('’', "'"), 'latin1')],
  ['a link', (file: string) => [fs.writeFileSync(`${file}.real`, NO), fs.symlinkSync(`${file}.real`, file)]],
])('a policy that forbids is read with %s', (_how, make) =>
  expect(objectionTo(make)?.code).toBe('forbidden'),
);

test.each([
  ['line 2 is not TOML', 'a = 1\nwebhook = https://example.test/PLANTED'],
  ['true or false', 'allow_key_setup = "true"'],
  ['before the first table', '[[mirror]]\nname = "film"\nallow_key_setup = false'],
  ['larger than 1 MiB', '#'.repeat(2 << 20)],
  ['it is not there', () => undefined],
  ['it is not a file', (file: string) => fs.mkdirSync(file)],
  ['permission denied', (file: string) => fs.writeFileSync(file, '', { mode: 0 })],
])('a policy that cannot be read forbids: %s', (cause, make) => {
  const objection = objectionTo(make);
  expect(objection).toMatchObject({ code: 'bad-policy', message: expect.stringContaining(cause) });
  expect(objection?.message).not.toContain('PLANTED');
});
