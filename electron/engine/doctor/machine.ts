// What this computer brings to every mirror.
import { execFile } from 'node:child_process';
import type { MachineCheck } from '#shared/doctor.ts';
import { toFailure } from '#shared/errors.ts';
import { causeAndRemedy } from '#shared/remedy.ts';
import { disk } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { installedProgram } from '../disk/program.ts';
import { upwardsFrom } from '../mirror/folders.ts';
import { policyFor } from '../policy/policy.ts';
import type { Outcome } from './sheet.ts';

const VERSION_WAIT_MS = 10_000;

function settings(home: string): Outcome {
  const existing = [...upwardsFrom(home)].find((path) => disk.lstat(diskPath(path))) ?? home;
  disk.checkWritable(diskPath(existing));
  return { state: 'fine', detail: home };
}

async function openSsh(): Promise<Outcome> {
  const banner = await new Promise<string>((resolve) =>
    execFile(
      installedProgram('ssh'),
      ['-V'],
      { timeout: VERSION_WAIT_MS, windowsHide: true },
      (_error, _output, words) => resolve(words),
    ),
  );
  const version = /OpenSSH[\w.]+/.exec(banner)?.[0];
  if (version) return { state: 'fine', detail: version };
  const remedy = 'Install it if a server needs certificates, security keys or Kerberos.';
  return { state: 'note', detail: 'It was not found.', remedy };
}

async function ownKey(home: string): Promise<Outcome> {
  const key = (await import('../reach/own-key.ts')).readOwnKey(home);
  return key
    ? { state: 'fine', detail: key.fingerprint }
    : { state: 'note', detail: 'None has been set up.' };
}

function policy(home: string): Outcome {
  const { file, allowKeySetup, problem } = policyFor(home);
  if (problem) return { state: 'warning', detail: problem.replaceAll('\n', ' '), remedy: 'Have it mended.' };
  if (file === undefined) return { state: 'fine', detail: 'There is none.' };
  return allowKeySetup
    ? { state: 'fine', detail: file }
    : { state: 'note', detail: `${file} forbids setting up keys.` };
}

async function check(
  step: MachineCheck['step'],
  ifThrown: 'warning' | 'failed',
  look: () => Outcome | Promise<Outcome>,
): Promise<MachineCheck> {
  try {
    return { step, ...(await look()) };
  } catch (error) {
    return { step, state: ifThrown, ...causeAndRemedy(toFailure(error).message) };
  }
}

export function examineMachine(home: string): Promise<MachineCheck[]> {
  return Promise.all([
    check('settings', 'failed', () => settings(home)),
    check('openssh', 'warning', openSsh),
    check('own-key', 'warning', () => ownKey(home)),
    check('policy', 'warning', () => policy(home)),
  ]);
}
