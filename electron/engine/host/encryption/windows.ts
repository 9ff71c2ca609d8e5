// manage-bde and WMI answer only administrators. The property behind Explorer's padlock answers anyone, in numbers.
import { type RunProgram, windowsProgram } from '../programs.ts';
import { encrypted, type Finding, plain, unknown } from './finding.ts';

const SCRIPT =
  "(New-Object -ComObject Shell.Application).NameSpace($env:LIFEBOAT_DRIVE).Self.ExtendedProperty('System.Volume.BitLockerProtection')";

const STATES = new Map([
  ['1', encrypted('BitLocker')],
  ['2', plain('BitLocker is off')],
  ['3', plain('BitLocker has not finished encrypting')],
  ['4', plain('BitLocker is decrypting')],
  ['5', plain('BitLocker is suspended')],
  ['8', plain('BitLocker is waiting to be activated')],
]);

export async function bitLockerOn(folder: string, run: RunProgram): Promise<Finding> {
  const drive = /^[a-z]:/i.exec(folder)?.[0];
  if (!drive) return unknown('it is not on a local drive');
  const powerShell = windowsProgram('WindowsPowerShell\\v1.0\\powershell.exe');
  const { ok, output, complaint } = await run(
    [powerShell, '-NoProfile', '-NonInteractive', '-Command', SCRIPT],
    {
      env: { LIFEBOAT_DRIVE: `${drive}\\` },
    },
  );
  if (!ok) return unknown(`PowerShell failed: ${complaint.slice(0, 200)}`);
  return STATES.get(output.trim()) ?? unknown(`Windows gave no BitLocker state for ${drive}`);
}
