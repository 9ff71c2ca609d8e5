import { expect, test } from 'vitest';
import { proxyLaunch } from './shell.ts';

test.each([
  ['ssh -W nas:22 gate', 'ssh', ['-W nas:22 gate']],
  ['"C:\\My Tools\\nc.exe" -x "a b" nas', 'C:\\My Tools\\nc.exe', ['-x "a b" nas']],
  ['C:\\Program Files\\Git\\connect.exe -H nas', 'C:\\Program Files\\Git\\connect.exe', ['-H nas']],
  ['C:\\tools\\relay gate.example.com 22', 'C:\\tools\\relay', ['gate.example.com 22']],
  ['relay', 'relay', []],
])('on Windows, %s is started with no shell', (command, program, args) => {
  expect(proxyLaunch(command, 'win32')).toEqual({
    program,
    args,
    options: { windowsVerbatimArguments: true, argv0: `"${program}"` },
  });
});

test('on Windows, a batch file goes to cmd.exe', () => {
  expect(proxyLaunch('"C:\\My Tools\\gcloud.cmd" tunnel nas', 'win32').args).toEqual([
    '/d',
    '/s',
    '/c',
    '""C:\\My Tools\\gcloud.cmd" tunnel nas"',
  ]);
});
