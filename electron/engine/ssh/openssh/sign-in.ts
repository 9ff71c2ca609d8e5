import fs from 'node:fs';
import os from 'node:os';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { HostSettings } from '../config.ts';
import { lost } from '../failures.ts';
import { HostKeyCheck } from '../host-key.ts';
import { fingerprintOf, keyTypeOf } from '../known-hosts.ts';
import type { Pin } from '../pin.ts';
import { forJumpHost, placedAt } from '../route/jump-host.ts';
import { masterOf } from '../route/master.ts';
import { ifKnown, type Overrides, quotePath } from './arguments.ts';
import type { Host } from './host.ts';
import { type Role, Run, type RunOptions } from './run.ts';
import type { Transcript } from './transcript.ts';

const SHOWN_KEY = /^debug1: Server host (?:key|certificate): (\S+ SHA256:[\w+/]+)/;

/** Kerberos can vouch for a server that shows no key at all. */
const byHostKey = (host: Host): Overrides => ifKnown(host, { GSSAPIKeyExchange: 'no' });

const acceptedKey = (log: Transcript): string | undefined =>
  log.says(/using "publickey"|succeeded \(publickey/)
    ? log.last(/^debug1: Server accepts key: (.+?) \S+ SHA256:/)
    : undefined;

/** Through the user's own master, if one is open: it may be the only way in without a new code. */
async function tunnel(jump: Host, { hostName, port }: HostSettings, options: RunOptions): Promise<Run> {
  const flags = ['-W', `[${hostName}]:${port}`];
  const master = options.isPortable ? undefined : await masterOf(jump.settings, options);
  if (!master) return signIn(jump, { flags }, options);
  // Should the master have just ended, ssh must not dial in its place.
  const overrides = { ControlPath: quotePath(master), ProxyCommand: 'false' };
  return new Run(jump, { flags, overrides }, options, undefined);
}

/** Jump hosts get processes of Lifeboat's own, since ssh would hand none of its options on to theirs. */
async function start(host: Host, role: Role, options: RunOptions): Promise<Run> {
  const before = host.jump;
  const jump =
    before &&
    (await tunnel(before, host.settings, forJumpHost(options)).catch((error: unknown) => {
      throw placedAt(before.settings.alias, error);
    }));
  try {
    return new Run(host, role, options, jump);
  } catch (error) {
    jump?.stop();
    throw error;
  }
}

function reportSteps({ log, host }: Run, onStep: NonNullable<RunOptions['onStep']>): void {
  const { hostName, port, user } = host.settings;
  const way = host.jump ? ` through ${host.jump.settings.alias}` : '';
  const when = (isSo: () => boolean, ...[step, detail]: [Parameters<typeof onStep>[0], () => string]): void =>
    void log.until(isSo).then((happened) => happened && onStep(step, printable(detail())));
  const address = (): string | undefined => log.last(/^debug1: Connecting to .* \[(.*)\] port/);
  const isAnswered = (): boolean => log.stage !== 'dialling';
  const method = (): string => log.last(/^debug1: Next authentication method: (.*)/) ?? 'none';
  when(
    () => !!address() || isAnswered(),
    'lookup',
    () => address() ?? `${hostName}${way}`,
  );
  when(isAnswered, 'connection', () => `port ${port}${way}, with OpenSSH`);
  when(
    () => log.hasAgreed,
    'host-key',
    () => log.last(SHOWN_KEY) ?? 'vouched for by Kerberos',
  );
  when(
    () => log.stage === 'signed-in',
    'sign-in',
    () => `${user}, with ${acceptedKey(log) ?? method()}`,
  );
}

/** Resolves with a run that has signed in, or has ended. */
async function attempt(host: Host, role: Role, options: RunOptions, check?: HostKeyCheck): Promise<Run> {
  const run = await start(host, role, options);
  const { log } = run;
  if (options.onStep) reportSteps(run, options.onStep);
  const unsaved = (await log.until(() => log.hasAgreed)) && check?.remember();
  if (unsaved) run.stop(unsaved);
  else if (await log.until(() => log.stage === 'signed-in')) {
    // No option keeps ssh from going on to the keys that ssh_config names.
    if (!options.onlyOwnKey || acceptedKey(log) === options.ownKey) return run;
    const message = `${host.settings.alias} refused ${options.ownKey}; install that key there.`;
    run.stop(new LifeboatError('sign-in-needed', printable(message)));
  }
  run.stop();
  if (log.stage === 'agreeing' && log.says(/^Host key verification failed/m) && !check) return run;
  throw run.failure();
}

/** ssh logs only a fingerprint. This has it write the key itself to a scratch file, and signs in with nothing. */
async function fetchHostKey(host: Host, algorithm: string, options: RunOptions): Promise<string> {
  const overrides = {
    StrictHostKeyChecking: 'no',
    HostKeyAlgorithms: algorithm,
    PreferredAuthentications: 'none',
    ...byHostKey(host),
    ...ifKnown(host, { RevokedHostKeys: quotePath(os.devNull) }),
  };
  const run = await start(host, { flags: ['-N'], overrides, onlyHostKeys: '' }, options);
  try {
    if (!(await run.log.until(() => run.log.hasAgreed)) || options.signal?.aborted) throw run.failure();
    return fs.readFileSync(run.bridge.at('known_hosts'), 'utf8');
  } finally {
    run.stop();
  }
}

/** A pinned key must be judged by Lifeboat before any sign-in, whatever ssh's own files say. */
function trustingNothing(host: Host, role: Role, { types }: Pin): Role {
  const names = types.map((type) => (type === 'ssh-rsa' ? 'rsa-sha2-512,rsa-sha2-256' : type));
  const preferred = names.length > 0 && { HostKeyAlgorithms: `^${names.join()}` };
  return { ...role, overrides: { ...role.overrides, ...byHostKey(host), ...preferred }, onlyHostKeys: '' };
}

/** What ssh holds against a key from sources that only it reads: a revocation list, or KnownHostsCommand. */
function ownObjection(host: Host, log: Transcript, key: Buffer, cause: string): LifeboatError {
  const details = { host: host.settings.alias, fingerprint: fingerprintOf(key), keyType: keyTypeOf(key) };
  const file = log.last(/revoked by file (.*)/);
  const message =
    `The key of ${details.host} (${details.fingerprint}) ${cause}${file ? ` in ${file}` : ''}; ` +
    'tell its administrator, since another machine may be posing as it.';
  return new LifeboatError('host-key-changed', printable(message), { ...details, ...(file && { file }) });
}

/**
 * Starts an ssh process and sees it signed in. ssh is never let accept a key: one that it does not trust is judged
 * by the built-in client's rules, and if they allow it, a new process is told to trust that key alone.
 */
export async function signIn(host: Host, role: Role, options: RunOptions): Promise<Run> {
  const pin = options.pinFor?.(host.settings);
  const first = await attempt(host, pin ? trustingNothing(host, role, pin) : role, options);
  const { log } = first;
  if (log.stage === 'signed-in') return first;

  const algorithm = log.last(/^debug1: kex: host key algorithm: ([\w@.-]+)/) ?? '';
  const line = await fetchHostKey(host, algorithm, options);
  const key = Buffer.from(line.trim().split(' ')[2] ?? '', 'base64');
  if (!log.last(SHOWN_KEY)?.endsWith(fingerprintOf(key)))
    throw lost(host.settings, new Error('it showed two different host keys'));

  const check = new HostKeyCheck(host.settings, options);
  const objection = check.objection(key, { lacksCertificate: true });
  if (objection?.code !== 'host-key-changed') {
    if (log.says(/REVOKED HOST KEY|revoked by file|^Error checking host key/m))
      throw ownObjection(host, log, key, 'is marked as revoked');
    if (log.says(/^Offending .* key in KnownHostsCommand/m) && !options.mayBeReinstalled)
      throw ownObjection(host, log, key, 'is not the one that KnownHostsCommand gives');
  }
  if (objection) throw new LifeboatError(objection.code, objection.message, objection.details);
  const overrides = { ...role.overrides, ...byHostKey(host), HostKeyAlgorithms: algorithm };
  return attempt(host, { ...role, overrides, onlyHostKeys: line }, options, check);
}
