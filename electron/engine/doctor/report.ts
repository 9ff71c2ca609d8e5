// The support report. It is built from a list of what may be told, and never by striking secrets from the rest:
// a proxy or a server command can print a secret that Lifeboat has no way to know.
import os from 'node:os';
import { dirname } from 'node:path';
import type { Check, Checkup, MachineCheck } from '#shared/doctor.ts';
import { type ErrorCode, LifeboatError, toFailure } from '#shared/errors.ts';
import { version } from '../../../package.json';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath, withFile, writeFlushed } from '../disk/files.ts';
import type { Subject } from '../setup/subject.ts';
import { resolveHost } from '../ssh/config.ts';
import { parseSource } from '../ssh/source.ts';
import { statusOf } from '../status/status.ts';
import { isoTime } from '../time.ts';

const TITLE = 'Lifeboat support report';
const WITHHELD = 'Left out, since it may quote a command or its output.';
const MAY_QUOTE: ErrorCode[] = ['bad-ssh-config', 'server-command-failed', 'internal'];
/** From the first bracket or quote to the last, since what is quoted may hold either. */
const QUOTED = /[("].*[)"]/s;

export interface Examined {
  checkup: Checkup;
  /** Absent for a mirror whose entry cannot be read. */
  subject?: Subject;
}

function unquoted({ step, state, detail, remedy }: Check<string>): Check<string> {
  return { step, state, detail: detail.replace(QUOTED, '[…]'), remedy };
}

/** Null if ssh_config cannot be read. */
async function sshFacts({ settings, registration }: Subject): Promise<{ proxy: string | null } | null> {
  try {
    const host = await resolveHost(parseSource(settings.source), registration.sshConfig);
    const { hostName, port, user, identitiesOnly, identityFiles = null } = host;
    const facts = { hostName, port, user, identitiesOnly, identityFiles, hasAgent: Boolean(host.agent) };
    return { ...facts, proxy: host.proxy?.kind ?? null };
  } catch {
    return null;
  }
}

function mirrorFacts({ mirror }: Subject): object | null {
  if (!mirror) return null;
  const { registration, settings } = mirror;
  const facts = {
    folder: registration.folder,
    transport: settings.transport,
    everySeconds: registration.everySeconds,
    liveWatch: registration.liveWatch,
    inUse: (['webhook', 'heartbeat', 'beforeSync', 'afterSync'] as const).filter((key) => registration[key]),
  };
  try {
    const { verdict, ageSeconds, files, bytes, paused, lastSync } = statusOf(mirror);
    const last = lastSync && { at: lastSync.at, outcome: lastSync.outcome, error: lastSync.error?.code };
    return { ...facts, verdict, ageSeconds, files, bytes, paused, lastSync: last };
  } catch (error) {
    return { ...facts, verdict: 'unavailable', error: toFailure(error).code };
  }
}

async function describe({ checkup, subject }: Examined): Promise<object> {
  const { name, source, client, transport, needsSecret, roundTripMs, bytesPerSecond, freeBytes } = checkup;
  const { failure, skippedCommands } = checkup;
  const ssh = subject ? await sshFacts(subject) : null;
  // Until there is a connection, whatever a proxy says may be in any message.
  const isProxySpeaking = (step: string): boolean =>
    ssh?.proxy !== null && (step === 'lookup' || step === 'connection' || step === failure?.step);
  const mayQuote = (step: string): boolean => step === failure?.step && MAY_QUOTE.includes(failure.code);
  const steps = checkup.steps.map((check) => {
    const { step, state, detail, remedy = '' } = check;
    if (state === 'not-run') return { step, state };
    if (isProxySpeaking(step) || mayQuote(step)) return { step, state, detail: WITHHELD };
    // A failure is parted into cause and remedy by a guess, so a quotation may lie across both.
    return unquoted(state === 'failed' ? { step, state, detail: `${detail} ${remedy}` } : check);
  });
  return {
    name,
    source,
    failure: failure && { step: failure.step, code: failure.code },
    ...{ client, transport, needsSecret, skippedCommands, roundTripMs, bytesPerSecond, freeBytes },
    ssh,
    mirror: subject ? mirrorFacts(subject) : null,
    steps,
  };
}

export async function supportReport(machine: MachineCheck[], examined: Examined[]): Promise<string> {
  const report = {
    title: TITLE,
    about: 'It names servers, accounts and folders. It holds no password, key, alert address or command.',
    at: isoTime(),
    lifeboat: version,
    node: process.versions.node,
    electron: process.versions.electron,
    system: `${os.type()} ${os.release()} ${os.arch()}`,
    machine: machine.map(unquoted),
    checkups: await Promise.all(examined.map(describe)),
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}

/** Returns the way to write the report. Throws now if that would replace anything but an earlier one. */
export function reportWriter(typed: string): (report: string) => string {
  const file = typedPath(typed);
  const path = diskPath(file);
  const stats = disk.lstat(path);
  const head = (): Buffer => withFile(path, 'read', (opened) => disk.read(opened, Buffer.alloc(100), 0));
  if (stats && !(stats.isFile() && (stats.size === 0 || head().includes(TITLE))))
    throw new LifeboatError(
      'usage',
      `${file} is there already, and is no support report; name another file.`,
    );
  disk.checkWritable(stats ? path : diskPath(dirname(file)));
  return (report) => {
    writeFlushed(path, report);
    return file;
  };
}
