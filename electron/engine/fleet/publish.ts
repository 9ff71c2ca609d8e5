import { hasCode, LifeboatError, toFailure } from '#shared/errors.ts';
import type { Reporting } from '#shared/fleet.ts';
import { sha256 } from '../hash.ts';
import { type Policy, policyFor } from '../policy/policy.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { connect } from '../ssh/connect.ts';
import { sparingServer } from '../ssh/keys/refusals.ts';
import { parseSource, type Source } from '../ssh/source.ts';
import { mirrorStatuses } from '../status/status.ts';
import { isoTime, MINUTE_MS } from '../time.ts';
import { askIfInside, neighboursOf, refuseIfInside } from './apart.ts';
import { composeReport } from './compose.ts';
import { lastReport } from './last-report.ts';
import { type Ledger, ledgerFile, readLedger, toReporting } from './ledger.ts';
import { putReport } from './put.ts';

/** Signing in and writing take some 15 round trips, which over a satellite is 9 seconds. */
export const REPORT_LIMIT = { ms: 15_000 };

export interface PublishOptions {
  signal?: AbortSignal | undefined;
  /** Try even if the host has only just kept a report waiting. */
  insist?: boolean | undefined;
}

/** Another job may end meanwhile, and its newer report land first. Then this one must not be the last word. */
async function land(home: string, machine: string, put: (body: string) => Promise<void>): Promise<void> {
  const last = lastReport(home);
  const standing = (): string =>
    JSON.stringify(
      mirrorStatuses(home).map(({ name, verdict, mirroredAt, paused }) => [
        name,
        verdict,
        mirroredAt,
        paused,
      ]),
    );
  for (let told: string | undefined; told !== standing();) {
    told = standing();
    const report = await composeReport(home, machine, last.read()?.copies ?? []);
    last.write(report);
    await put(`${JSON.stringify(report)}\n`);
  }
}

async function send(
  home: string,
  { machine, sshConfig }: Policy,
  place: Source,
  ledger: Ledger,
  signal: AbortSignal,
): Promise<void> {
  const options = { ...connectOptionsFor(home), sshConfig, signal };
  const neighbours = await neighboursOf(home, place, options);
  refuseIfInside(place.path, neighbours);
  const connection = await sparingServer(home, place, options, () => connect(place, options));
  try {
    const apart = sha256(JSON.stringify(neighbours));
    if (neighbours.length > 0 && ledger.apart !== apart)
      await askIfInside(connection, place.path, neighbours);
    ledger.apart = apart;
    await land(home, machine, (body) => putReport(connection, place.path, machine, body));
  } finally {
    connection.close();
  }
}

/** Never rejects or prompts: a failure is in the result's `fault`. Null if the policy names no fleet. */
export async function publishReport(
  home: string,
  { signal, insist }: PublishOptions = {},
): Promise<Reporting | null> {
  const policy = policyFor(home);
  if (policy.fleet === undefined) return null;
  const ledger = readLedger(home, policy.fleet);
  // A silent host must not keep each of several mirrors waiting in turn.
  const justWaited = ledger.fault?.timedOut && Math.abs(Date.now() - Date.parse(ledger.fault.at)) < MINUTE_MS;
  if (justWaited && !insist) return toReporting(ledger);

  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), REPORT_LIMIT.ms);
  try {
    const ended = AbortSignal.any([overdue.signal, ...(signal ? [signal] : [])]);
    await send(home, policy, parseSource(policy.fleet), ledger, ended);
    Object.assign(ledger, { reportedAt: isoTime(), fault: null });
  } catch (error) {
    const timedOut = overdue.signal.aborted;
    ledger.fault = {
      at: isoTime(),
      message: toFailure(timedOut ? tooSlow() : plainly(error)).message,
      timedOut,
    };
  } finally {
    clearTimeout(timer);
  }
  ledgerFile(home).write(ledger);
  return toReporting(ledger);
}

function tooSlow(): LifeboatError {
  const message = `The fleet's host did not take the report within ${REPORT_LIMIT.ms / 1000} seconds; the next run tries again.`;
  return new LifeboatError('unreachable', message);
}

/** The usual advice names a flag that a report cannot be given. */
function plainly(error: unknown): unknown {
  if (!hasCode(error, 'host-key-unknown')) return error;
  const { host, fingerprint } = error.details ?? {};
  const message = `The key of ${host} (${fingerprint}) is not known here; pin it under [host_keys] in the policy.`;
  return new LifeboatError(error.code, message);
}
