// The steps up to a running helper.
import { SFTP_COST } from '#shared/doctor.ts';
import { hasCode } from '#shared/errors.ts';
import { causeAndRemedy } from '#shared/remedy.ts';
import type { AskSecret } from '../caller.ts';
import type { Context } from '../context.ts';
import type { Line } from '../line/line.ts';
import type { Meter } from '../meter.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { openRemote } from '../remote/open.ts';
import type { Subject } from '../setup/subject.ts';
import type { Connection, ConnectStep } from '../ssh/connection.ts';
import { sparingServer } from '../ssh/keys/refusals.ts';
import { parseSource } from '../ssh/source.ts';
import type { Outcome, Sheet } from './sheet.ts';

const SECRETS = ['passphrase', 'password', 'code'];
const NEEDS_A_PERSON =
  'It had to ask for a secret, which a scheduled sync cannot do unless the app has kept it. Set up a key with "lifeboat key install".';

export async function signIn(
  line: Line,
  subject: Subject,
  sheet: Sheet,
  context: Context,
): Promise<Connection> {
  const { checkup } = sheet;
  const { askSecret: ask } = context;
  const askSecret: AskSecret | undefined =
    ask &&
    ((request, withdrawn) => {
      checkup.needsSecret ||= SECRETS.includes(request.kind);
      return ask(request, withdrawn);
    });
  const heard = new Map<ConnectStep, string>();
  const pass = (step: ConnectStep): void =>
    sheet.record(step, { state: 'fine', detail: heard.get(step) ?? '' });
  // An open port is not yet an SSH server, so the connection passes only once a host key has been shown.
  const onStep = (step: ConnectStep, detail: string): void => {
    if (step === 'lookup') heard.clear();
    heard.set(step, detail);
    if (step === 'host-key') pass('connection');
    if (step === 'lookup' || step === 'host-key') pass(step);
  };
  sheet.begin('lookup');
  const { sshConfig } = subject.registration;
  const options = {
    ...connectOptionsFor(context.home),
    sshConfig,
    hostKey: subject.hostKey,
    askSecret,
    onStep,
  };
  const target = parseSource(subject.settings.source);
  // Somebody asked for this test, so it never waits out earlier refusals. Success ends this account's wait alone.
  const isByHand = true;
  const connection = await sparingServer(
    context.home,
    target,
    options,
    () => line.connect(target, options),
    isByHand,
  ).catch((error: unknown) => {
    // Without a connection, it is a jump host's key that is in doubt.
    if (hasCode(error, 'host-key-unknown', 'host-key-changed') && heard.has('connection')) pass('connection');
    throw error;
  });
  checkup.client = connection.client;
  const detail = heard.get('sign-in') ?? '';
  sheet.record(
    'sign-in',
    checkup.needsSecret ? { state: 'note', detail, remedy: NEEDS_A_PERSON } : { state: 'fine', detail },
  );
  return connection;
}

export async function tryHelper(
  connection: Connection,
  { settings }: Subject,
  meter: Meter,
): Promise<Outcome & { transport: 'helper' | 'sftp' }> {
  const { path } = parseSource(settings.source);
  const start = async (transport: 'helper' | 'sftp'): Promise<unknown> =>
    (await openRemote(connection, path, transport, meter)).close();
  let cause = 'SFTP alone was chosen.';
  if (settings.transport !== 'sftp') {
    try {
      await start('helper');
      return { transport: 'helper', state: 'fine', detail: 'It runs, so only changes cross the line.' };
    } catch (error) {
      if (settings.transport === 'helper' || !hasCode(error, 'helper-unavailable')) throw error;
      cause = `${causeAndRemedy(error.message).detail} SFTP alone works.`;
    }
  }
  await start('sftp');
  return { transport: 'sftp', state: 'note', detail: cause, remedy: SFTP_COST };
}
