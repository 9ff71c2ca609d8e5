import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { authorize } from './authorize.ts';
import { exportHelper, readGivenKey } from './files.ts';
import { authorizedLine, expiryDate } from './line.ts';
import { parsePublicKey } from './public-key.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'confine-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const at = (name: string): string => path.join(folder, name);
const keygen = (...flags: string[]): string => execFileSync('ssh-keygen', flags, { encoding: 'utf8' });

function makeKey(type: string): string {
  keygen('-q', '-t', type, '-N', '', '-C', 'lifeboat@anns-laptop', '-f', at(type));
  return fs.readFileSync(at(`${type}.pub`), 'utf8');
}
const line = makeKey('ed25519');
const terms = { python: 'python3', helper: '/opt/helper.py' };

test("a key is read in OpenSSH's form and in PuTTY's, with the fingerprint that ssh-keygen gives", () => {
  for (const [type, text] of Object.entries({ ed25519: line, ecdsa: makeKey('ecdsa') })) {
    const fingerprint = keygen('-lf', at(`${type}.pub`)).split(' ')[1];
    for (const form of [`# Ann\n\n${text}`, keygen('-ef', at(`${type}.pub`))])
      expect(parsePublicKey(form).fingerprint).toBe(fingerprint);
  }
});

test.each([
  ['a private key', fs.readFileSync(at('ed25519'), 'utf8'), /is a private key/],
  ['two keys', line + line, /several lines/],
  ['options', `command="sh" ${line}`, /no options/],
  ['a cut key', line.slice(0, 60), /not a whole/],
  ['the wrong type', line.replace('ssh-ed25519', 'ssh-rsa'), /not a whole/],
  ['nothing', '', /not a whole/],
])('%s is refused', (_, text, words) => expect(() => parsePublicKey(text)).toThrow(words));

test('a file that is missing, endless or huge is no key', async () => {
  await expect(readGivenKey(at('absent'))).rejects.toThrow(/it is not there/);
  await expect(readGivenKey('/dev/zero')).rejects.toThrow(/not a file/);
  fs.writeFileSync(at('huge'), Buffer.alloc(1 << 20));
  await expect(readGivenKey(at('huge'))).rejects.toThrow(/larger than 64 KiB/);
});

test('no character of a path, a name or a comment becomes syntax', () => {
  const every = `${String.fromCharCode(...Array.from({ length: 255 }, (_, code) => code + 1))}🎬`;
  const grant = { trees: [`/${every}`], reports: { folder: `/r${every}`, machine: every } };
  const made = authorizedLine({ ...parsePublicKey(line), comment: every }, grant, terms);
  const [, tree = ''] =
    /^restrict,command="python3 -I -S \S+ tree=(\S+)[ \w=%/.-]+" \S+ \S+ [\w@.-]+$/.exec(made) ?? [];
  expect(tree).toMatch(/^[\w%/.-]+$/);
  expect(decodeURIComponent(tree)).toBe(`/${every}`);
});

test.each(['/a"b', "/a'b", '/a\\', '/a\nb', '-c', '~/helper.py', ''])(
  'the helper cannot be at %j',
  (helper) =>
    expect(() => authorizedLine(parsePublicKey(line), { trees: ['/a'] }, { ...terms, helper })).toThrow(
      /cannot name/,
    ),
);

test('an expiry date must be a day to come', () => {
  const now = new Date(2030, 0, 15, 12);
  expect(['2030-01-16', '20300116'].map((date) => expiryDate(date, now))).toEqual([
    '2030-01-16',
    '2030-01-16',
  ]);
  for (const date of ['2030-02-30', '2030-13-01', '16/01/2030', ''])
    expect(() => expiryDate(date, now)).toThrow(/not a date/);
  expect(() => expiryDate('2030-01-15', now)).toThrow(/never work/);
});

test.each([
  [{ trees: [] }, /No tree is known/],
  [{ trees: ['/srv/film/../etc'] }, /holds "\.\."/],
  [{ trees: ['a:/srv'], fleet: 'a:/srv/fleet' }, /lies inside/],
  [{ trees: ['a:~'], fleet: 'a:fleet' }, /lies inside/],
  [{ trees: ['/srv/film'], fleet: 'a:/fleet' }, /host:path/],
  [{ trees: ['/srv/film'], fleet: '/fleet', machine: '../ann' }, /cannot name/],
  [{ trees: ['/srv/film'], fleet: '/fleet', key: line.replace('lifeboat@', '') }, /whose key/],
  [{ trees: ['/srv/film'], expect: true }, /No fleet folder/],
  [{ trees: [`/${'é'.repeat(2000)}`] }, /8 KiB/],
])('a request that could not work is refused: %#', (request, words) =>
  expect(authorize({ key: line, ...request }, { home: at('home') })).rejects.toThrow(words),
);

test("another computer's key reports under the host name that it bears", async () => {
  const made = await authorize(
    { key: line, trees: ['/srv/film'], fleet: folder, expect: true },
    { home: at('home') },
  );
  expect(made.marker).toEqual({ path: at('anns-laptop.expected'), made: true });
  expect(fs.readFileSync(at('anns-laptop.expected'), 'utf8')).toBe('');
});

test("a policy gives the trees and the fleet, but never this computer's own folders to another's key", async () => {
  const ask = (source: string): ReturnType<typeof authorize> => {
    const mirror = `[[mirror]]\nname = "film"\nsource = "${source}"\nfolder = "~/film"\n`;
    fs.writeFileSync(at('policy.toml'), `fleet = "studio:/srv/fleet"\n${mirror}`);
    return authorize({ key: line, trees: [], policy: at('policy.toml') }, { home: at('home') });
  };
  expect((await ask('studio:/srv/film')).servers).toMatchObject([
    { server: 'studio', trees: ['/srv/film'], reports: { folder: '/srv/fleet', machine: 'anns-laptop' } },
  ]);
  await expect(ask('studio:/home/{user}')).rejects.toThrow(/differs from one computer/);
});

test('the export is Python 3.6 that anyone can read, and replaces only an earlier one', () => {
  for (let round = 0; round < 2; round++) expect(exportHelper(folder)).toBe(at('helper.py'));
  expect(fs.statSync(at('helper.py')).mode & 0o777).toBe(0o644);
  const parse = 'import ast,sys; ast.parse(open(sys.argv[1]).read(), feature_version=(3,6))';
  execFileSync('python3', ['-c', parse, at('helper.py')]);
  expect(() => exportHelper(at('ed25519'))).toThrow(/never overwritten/);
});
