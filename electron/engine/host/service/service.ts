// Has the system keep `lifeboat service run` going, for a computer with no screen.
import { setTimeout as sleep } from 'node:timers/promises';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath, makeFolderAndParents, readWhole, removeAll, writeAtomically } from '../../disk/files.ts';
import { parentOf } from '../../tree/names.ts';
import { liveAddress, makeServiceFolder } from './address.ts';
import { launchd } from './launchd.ts';
import type { Machine } from './machine.ts';
import type { Manager, Step } from './manager.ts';
import { systemd } from './systemd.ts';
import { taskScheduler } from './task-scheduler.ts';

export { thisMachine } from './machine.ts';

const PATIENCE_MS = 20_000;
const LOOK_EVERY_MS = 100;

export interface ServiceChange {
  manager: Manager['name'];
  file: string;
  /** The file's text. Null when it is being removed. */
  entry: string | null;
  commands: string[][];
  notes: string[];
}

export interface ServiceStatus {
  manager: Manager['name'];
  file: string;
  installed: boolean;
  running: boolean;
  /** Token included. */
  address: string | null;
  notes: string[];
}

function managerOf({ platform, account }: Machine): Manager {
  if (platform === 'linux') return systemd(account);
  if (platform === 'darwin') return launchd(account);
  if (platform === 'win32') return taskScheduler(account);
  throw new LifeboatError(
    'usage',
    `Lifeboat knows no service manager on ${platform}; have yours run "lifeboat serve".`,
  );
}

function commandOf({ platform, lifeboat, account, policy }: Machine, port: number | undefined): string[] {
  const command = [...lifeboat, 'service', 'run', '--home', account.home];
  if (policy) command.push('--policy', policy);
  if (port) command.push('--port', String(port));
  // Task Scheduler expands %NAME%, and has no way to write a plain percent sign.
  const unwritable = command.find(
    (word) => /\p{Cc}/u.test(word) || (platform === 'win32' && word.includes('%')),
  );
  if (unwritable === undefined) return command;
  const message = `A service entry cannot hold the path ${JSON.stringify(unwritable)}; use one with no control character${platform === 'win32' ? ' or percent sign' : ''}.`;
  throw new LifeboatError('usage', message);
}

/** Returns the advice of the optional steps that failed. */
async function carryOut(steps: Step[], { run }: Machine): Promise<string[]> {
  const notes: string[] = [];
  for (const { command, optional, advice } of steps) {
    const { ok, complaint } = await run(command);
    if (!ok && !optional) {
      const message = `"${command.join(' ')}" failed (${complaint}). ${advice ?? ''}`;
      throw new LifeboatError('service-failed', message.trim());
    }
    if (!ok && advice) notes.push(advice);
  }
  return notes;
}

async function comesTrue(holds: () => boolean, patienceMs: number): Promise<boolean> {
  for (let waited = 0; !holds(); waited += LOOK_EVERY_MS) {
    if (waited >= patienceMs) return false;
    await sleep(LOOK_EVERY_MS);
  }
  return true;
}

const commandsOf = (steps: Step[]): string[][] => steps.map(({ command }) => command);

/** Resolves only once the service is seen to be up. */
export async function installService(
  machine: Machine,
  { port, dryRun, patienceMs = PATIENCE_MS }: { port?: number; dryRun?: boolean; patienceMs?: number },
): Promise<ServiceChange> {
  const { home } = machine.account;
  const manager = managerOf(machine);
  const { name, file, encoding, start, notes } = manager;
  const entry = manager.entry(commandOf(machine, port));
  const change = { manager: name, file, entry, commands: commandsOf(start), notes };
  if (dryRun) return change;

  const path = diskPath(file);
  const [earlier, earlierAddress] = [readWhole(path), liveAddress(home)];
  makeServiceFolder(home);
  makeFolderAndParents(parentOf(path), 0o755);
  writeAtomically(path, Buffer.from(encoding === 'utf16le' ? `\uFEFF${entry}` : entry, encoding));
  disk.chmod(path, 0o644);
  const advice = await carryOut(start, machine).catch((error: unknown) => {
    if (earlier) writeAtomically(path, earlier);
    else removeAll(path);
    throw error;
  });
  if (await comesTrue(() => ![null, earlierAddress].includes(liveAddress(home)), patienceMs))
    return { ...change, notes: [...advice, ...notes] };
  throw new LifeboatError(
    'service-failed',
    `${file} is installed, but the service has not come up. ${notes.at(-1)}`,
  );
}

/** It touches no mirror. With nothing installed, it does nothing. */
export async function uninstallService(
  machine: Machine,
  { dryRun, patienceMs = PATIENCE_MS }: { dryRun?: boolean; patienceMs?: number },
): Promise<ServiceChange> {
  const { name, file, stop, query } = managerOf(machine);
  const hasFile = disk.lstat(diskPath(file)) !== undefined;
  const change = { manager: name, file, entry: null, commands: commandsOf(stop), notes: [] };
  if (dryRun) return change;
  const isKnown = (await machine.run(query)).ok;
  const isRunning = (): boolean => liveAddress(machine.account.home) !== null;
  const mustStop = isKnown || (hasFile && isRunning());
  if (mustStop) await carryOut(stop, machine);
  removeAll(diskPath(file));
  if (!mustStop) return { ...change, commands: [], notes: hasFile ? [] : ['It was not installed.'] };
  if (await comesTrue(() => !isRunning(), patienceMs)) return change;
  throw new LifeboatError('service-failed', `${file} is removed, but the service is still running.`);
}

export async function serviceStatus(machine: Machine): Promise<ServiceStatus> {
  const { name, file, query, notes } = managerOf(machine);
  const installed = disk.lstat(diskPath(file)) !== undefined && (await machine.run(query)).ok;
  const address = liveAddress(machine.account.home);
  return {
    manager: name,
    file,
    installed,
    running: address !== null,
    address,
    notes: installed ? notes : [],
  };
}
