import { expect, test } from 'vitest';
import { accountOf } from './dialling.ts';

test('two machines at one address are two accounts, where HostKeyAlias tells them apart', () => {
  const at = (hostKeyAlias) => accountOf({ user: 'ann', hostName: '10.0.0.5', port: 22, hostKeyAlias });
  expect([undefined, 'london', 'paris'].map(at)).toEqual([
    'ann@10.0.0.5:22',
    'ann@london:22',
    'ann@paris:22',
  ]);
});
