import { expect, test } from 'vitest';
import { parseSource } from '../ssh/source.ts';
import { parseServer, sourceOf } from './address.ts';

test.each([
  [' studio: ', { host: 'studio' }],
  ['ann@studio:2222', { host: 'studio', user: 'ann', port: 2222 }],
  ['ssh://ann@corp@studio/', { host: 'studio', user: 'ann@corp' }],
  ['2001:db8::1', { host: '2001:db8::1' }],
  ['[2001:db8::1]:2222', { host: '2001:db8::1', port: 2222 }],
])('"%s" makes sources that read back as they were meant', (typed, target) => {
  expect(parseServer(typed)).toEqual(target);
  for (const path of ['/', '/srv/My Film', '/srv/100%20', '/~odd/a:b'])
    expect(parseSource(sourceOf(target, path))).toEqual({ ...target, path });
});

test.each(['', 'studio:/srv/film', 'studio:port', 'ann:secret@studio', '-oProxyCommand'])(
  '"%s" is not a server',
  (typed) => expect(() => parseServer(typed)).toThrow(expect.objectContaining({ code: 'bad-source' })),
);
