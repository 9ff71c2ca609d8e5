import { expect, test } from 'vitest';
import { acceptsNewKey } from './new-keys.ts';

const anyLocal = { nohostauthenticationforlocalhost: 'yes' };

test.each([
  ['nas', {}, false],
  ['nas', { stricthostkeychecking: 'ask' }, false],
  ['nas', { stricthostkeychecking: 'Off' }, true],
  ['nas', anyLocal, false],
  ['127.0.0.1.example', anyLocal, false],
  ['localhost', { ...anyLocal, proxyjump: 'gate' }, false],
  ['localhost', { ...anyLocal, proxyjump: 'none' }, true],
])('%s with %j: %s', (host, config, accepts) => {
  expect(acceptsNewKey(host, (keyword) => config[keyword])).toBe(accepts);
});
