import { expect, test } from 'vitest';
import { restrictToUser } from './windows-acl.ts';

async function changes(whoami: string) {
  const ran: string[][] = [];
  await restrictToUser(
    'D:\\My film',
    async (command) => (ran.push(command), { ok: true, output: whoami, complaint: '' }),
  );
  return ran.slice(1);
}

test('the owner is let in by number, in the same step that cuts off what is inherited', async () => {
  const [command, ...more] = await changes('"studio\\zoë","S-1-5-21-11-22-33-1001"\r\n');
  expect(command?.slice(1, 5)).toEqual([
    'D:\\My film',
    '/inheritance:r',
    '/grant:r',
    '*S-1-5-21-11-22-33-1001:(OI)(CI)F',
  ]);
  expect(more).toEqual([]);
});

test('nothing is changed if the owner is not known, which would shut the owner out', async () => {
  expect(await changes('')).toEqual([]);
});
