// The steps up to a running helper.
import { SFTP_COST, STEPS } from '#shared/doctor.ts';
import { hasCode } from '#shared/errors.ts';
import type { AskSecret, Context } from '../context.ts';
import type { Line } from '../line/line.ts';
import type { Meter } from '../meter.ts';
import { openRemote } from '../remote/open.ts';
import type { Subject } from '../setup/subject.ts';
import type { Connection, ConnectStep } from '../ssh/connection.ts';
import { connectOptionsFor } from '../ssh/own-files.ts';
import { parseSource } from '../ssh/source.ts';
import { causeAndRemedy, type Outcome, type Sheet } from './sheet.ts';

const NEEDS_A_PERSON =
  'It had to ask for a secret, which a scheduled sync cannot do unless the app has kept it. Set up a key with "lifeboat key install".';

export async function signIn(line: Line, subject: Subject, sheet: Sheet, context: Context): Promise<Connection> {
  const { checkup } = sheet;
  const { askSecret: ask } = context;
  const askSecret: AskSecret | undefined =
    ask &&
    ((request, withdrawn) => {
      checkup.needsSecret = true;
      return ask(request, withdrawn);
    });
  const details = new Map<string, string>();
  const onStep = (step: ConnectStep, detail: string): void => {
    details.set(step, detail);
    // Signing in has worked only once there is a connection.
    if (step !== 'sign-in') sheet.record(step, { state: 'fine', detail });
  };
  sheet.begin('lookup');
  const connection = await line.connect(parseSource(subject.settings.source), {
    ...connectOptionsFor(context.home),
    sshConfig: subject.registration.sshConfig,
    hostKey: subject.hostKey,
    askSecret,
    onStep,
  });
  checkup.client = connection.client;
  // OpenSSH tells of no steps when it shares a connection that is already open.
  for (const step of STEPS.slice(0, STEPS.indexOf('sign-in')))
    sheet.record(step, { state: 'fine', detail: details.get(step) ?? 'Left to OpenSSH.' });
  const detail = details.get('sign-in') ?? '';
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
