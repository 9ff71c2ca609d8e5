import { expect, test, vi } from 'vitest';
import type { SecretRequest } from '#shared/secrets.ts';
import { Keyring } from './keyring.ts';
import { Questions } from './questions.ts';

const password: SecretRequest = { kind: 'password', subject: 'ann@studio:22', prompt: '', retry: false };

function knowing() {
  const keyring = new Keyring();
  keyring.keep(password, 'sesame');
  return keyring;
}

test('a kept password answers for its own account alone, with nobody there', async () => {
  const { ask } = knowing().lend(undefined);
  expect(await ask?.(password)).toBe('sesame');
  expect(await ask?.({ ...password, subject: 'ann@other:22' })).toBeUndefined();
  expect(await ask?.({ ...password, kind: 'code' })).toBeUndefined();
});

test('it is forgotten when the server asks again, or hangs up on it', async () => {
  const askedAgain = knowing();
  expect(await askedAgain.lend(undefined).ask?.({ ...password, retry: true })).toBeUndefined();
  expect(askedAgain.size).toBe(0);

  const hungUp = knowing();
  const loan = hungUp.lend(undefined);
  await loan.ask?.(password);
  loan.refuseLast();
  expect(hungUp.size).toBe(0);
});

test('a code that nobody gave is no refusal of the password before it', async () => {
  const keyring = knowing();
  const loan = keyring.lend(undefined);
  await loan.ask?.(password);
  await loan.ask?.({ ...password, kind: 'code' });
  loan.refuseLast();
  expect(keyring.size).toBe(1);
});

test.each([
  ['password', true, 1],
  ['password', false, 0],
  ['code', true, 0],
] as const)('a %s answered with keep=%s leaves %i kept', async (kind, keep, size) => {
  const keyring = new Keyring();
  const questions = new Questions(keyring, vi.fn());
  const answer = questions.ask({ ...password, kind });
  questions.answer(questions.list()[0]?.id ?? '', 'sesame', keep);
  expect([await answer, keyring.size, questions.list()]).toEqual(['sesame', size, []]);
});

test('a question goes when its job ends', async () => {
  const questions = new Questions(new Keyring(), vi.fn());
  const job = new AbortController();
  const answer = questions.ask(password, job.signal);
  job.abort();
  expect([await answer, questions.list()]).toEqual([undefined, []]);
});
