import { join } from 'node:path';
import { windowsProgram } from '../programs.ts';
import { type Account, type Manager, xmlText } from './manager.ts';

/** As the C runtime splits a command line: backslashes count only before a quote. */
const argument = (text: string): string =>
  `"${text.replace(/(\\*)("|$)/g, (_, run: string, quote: string) => `${run}${run}${quote && '\\"'}`)}"`;

/**
 * S4U runs with nobody logged in, no window and no stored password. RestartOnFailure covers only a failure to start,
 * so a trigger that repeats, and is ignored while it runs, brings it back. The defaults would stop it on battery,
 * and after three days.
 */
function task([program = '', ...args]: string[], user: string): string {
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Lifeboat, which keeps mirrors up to date</Description></RegistrationInfo>
  <Triggers>
    <BootTrigger/>
    <TimeTrigger>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
      <Repetition><Interval>PT5M</Interval></Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Owner">
      <UserId>${xmlText(user)}</UserId>
      <LogonType>S4U</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>6</Priority>
  </Settings>
  <Actions Context="Owner">
    <Exec>
      <Command>${xmlText(argument(program))}</Command>
      <Arguments>${xmlText(args.map(argument).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

export function taskScheduler({ id, name, home }: Account): Manager {
  const file = join(home, 'service', 'task.xml');
  const schtasks = (verb: string, ...rest: string[]): string[] => [
    windowsProgram('schtasks.exe'),
    ...[verb, '/TN', `Lifeboat for ${name}`, ...rest],
  ];
  const advice = 'Run this from a terminal that was opened as administrator.';
  const end = { command: schtasks('/End'), optional: true };
  return {
    name: 'Task Scheduler',
    file,
    encoding: 'utf16le',
    entry: (command) => task(command, id),
    start: [{ command: schtasks('/Create', '/XML', file, '/F'), advice }, end, { command: schtasks('/Run') }],
    stop: [end, { command: schtasks('/Delete', '/F'), advice }],
    query: schtasks('/Query'),
    notes: ['It starts with Windows, and cannot use network shares or an SSH agent of your session.'],
  };
}
