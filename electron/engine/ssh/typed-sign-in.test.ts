import { expect, test } from 'vitest';
import { kindOfPrompt } from './typed-sign-in.ts';

test.each([
  ['Password: ', 'password'],
  ['Password for code@token.example:', 'password'],
  ['Verification code: ', 'code'],
  ["One-time password (OATH) for `ann': ", 'code'],
  ['Password & verification code: ', 'code'],
  ['New password: ', 'code'],
  ['Passcode or option (1-3): ', 'code'],
])('"%s" asks for a %s', (prompt, kind) => {
  expect(kindOfPrompt({ prompt, echo: false })).toBe(kind);
});

test('what a server would show on the screen is not the password', () => {
  expect(kindOfPrompt({ prompt: 'Password hint: ', echo: true })).toBe('code');
});
