import { expect, test } from 'vitest';
import { parseSource } from './source.ts';

test.each([
  ['studio:/srv/film', { host: 'studio', path: '/srv/film' }],
  [' ann@studio:film///', { user: 'ann', host: 'studio', path: 'film' }],
  ['ann@corp.example@studio:/a@b:c', { user: 'ann@corp.example', host: 'studio', path: '/a@b:c' }],
  ['CORP\\ann@studio:/My Film/100%20', { user: 'CORP\\ann', host: 'studio', path: '/My Film/100%20' }],
  ['s:/srv', { host: 's', path: '/srv' }],
  ['s://', { host: 's', path: '/' }],
  ['ann@[fe80::1%eth0]:/srv', { user: 'ann', host: 'fe80::1%eth0', path: '/srv' }],
  ['ssh://ann@studio:2222/srv/My%20Film/', { user: 'ann', host: 'studio', port: 2222, path: '/srv/My Film' }],
  ['SFTP://a%40b@studio/caf%C3%A9 #1?/100%', { user: 'a@b', host: 'studio', path: '/café #1?/100%' }],
  ['ssh://[::1]:22/srv', { host: '::1', port: 22, path: '/srv' }],
  ['ssh://[fe80::1%25eth0]/', { host: 'fe80::1%eth0', path: '/' }],
  ['ssh://studio:/srv', { host: 'studio', path: '/srv' }],
])('reads %s', (text, source) => expect(parseSource(text)).toEqual(source));

test.each([
  ['studio:', '.'],
  ['studio:~', '.'],
  ['studio:~/', '.'],
  ['studio:~//film/', 'film'],
  ['studio:~/~film', './~film'],
  ['studio:~bob/film', '~bob/film'],
  ['ssh://studio', '.'],
  ['ssh://studio/~', '.'],
  ['ssh://studio/~/film', 'film'],
  ['ssh://studio/~bob/film', '~bob/film'],
])('%s has the path %s', (text, path) => expect(parseSource(text).path).toBe(path));

test.each([
  ['', 'a server and a folder'],
  ['studio', 'a server and a folder'],
  [':/srv', 'names no server'],
  ['ssh:///srv', 'names no server'],
  ['/srv/film', 'on this computer'],
  ['./a:b', 'on this computer'],
  ['~/film', 'on this computer'],
  ['films/a:b', 'on this computer'],
  ['C:\\Film', 'on this computer'],
  ['C:/Film', 'on this computer'],
  ['\\\\nas\\film', 'on this computer'],
  ['file:///srv', 'on this computer'],
  ['smb://nas/film', 'not by smb'],
  ['-oProxyCommand=x:/srv', 'begin with a dash'],
  ['ssh://-studio/srv', 'begin with a dash'],
  ['-l@studio:/srv', "account's name"],
  ['ssh://%2Dl@studio/srv', "account's name"],
  ['@studio:/srv', "account's name"],
  ['my studio:/srv', "not a server's name"],
  ['a\u001b[2J:/srv', 'a\\x1b'],
  ['2001:db8::1:/srv', '[2001:db8::1]:path'],
  ['studio:2222:/srv', 'hold a port'],
  ['studio::film', 'two colons'],
  ['ssh://studio:70000/srv', 'not a port'],
  ['ssh://studio:film/shots', 'not a port'],
  ['ssh://studio/%ff', 'not UTF-8'],
  ['ssh://studio/a%00b', 'zero byte'],
])('refuses %j', (text, words) => {
  expect(() => parseSource(text)).toThrow(
    expect.objectContaining({ code: 'bad-source', message: expect.stringContaining(words) }),
  );
});

test('refuses a password without repeating it', () => {
  expect(() => parseSource('ssh://ann:hunter2@studio/srv')).toThrow(/^(?!.*hunter2).*password/);
  expect(() => parseSource('ann:hunter2@studio:/srv')).toThrow(/^(?!.*hunter2).*password/);
  expect(parseSource('studio:./take@10:30').path).toBe('./take@10:30');
});
