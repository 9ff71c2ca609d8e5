import { expect, test } from 'vitest';
import { readPrompt } from './prompts.ts';

const server = { alias: 'studio', user: 'ann', hostName: 'files.example', port: 22 };
const read = (prompt: string, isOwn = true) => readPrompt({ prompt, style: '' }, server, isOwn);

test.each([
  ["ann@files.example's password: ", 'password'],
  ['(ann@files.example) Password: ', 'password'],
  ['(ann@files.example) One-time password: ', 'code'],
  ["(ann@files.example) Enter passphrase for key '/home/ann/.ssh/id_ed25519': ", 'code'],
  ['Enter PIN for ED25519-SK key /home/ann/.ssh/id_ed25519_sk: ', 'code'],
  ["Enter ann@files.example's old password: ", 'code'],
  ["Retype ann@files.example's new password: ", 'code'],
])('%s asks for a %s', (prompt, kind) => {
  expect(read(prompt)).toMatchObject({ kind, subject: 'ann@files.example:22' });
});

test('an ssh inside ProxyCommand is not given the password of the server behind it', () => {
  expect(read("ann@gate's password: ", false)).toEqual({
    kind: 'password',
    subject: 'ann@gate on the way to ann@files.example:22',
    prompt: 'Password for ann@gate',
  });
});

test('a server’s words cannot steer a terminal', () => {
  expect(read('(ann@files.example) \x1b[2JCode: ')?.prompt).not.toContain('\x1b');
});
