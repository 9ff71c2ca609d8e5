// "Set up a key for me".
import type { InstalledKey } from '#shared/doctor.ts';
import { hasCode } from '#shared/errors.ts';
import type { Context } from '../../context.ts';
import { objectionToKeySetup } from '../../policy/policy.ts';
import { connectOptionsFor } from '../../reach/own-files.ts';
import type { Route } from '../../reach/reach.ts';
import { connect } from '../../ssh/connect.ts';
import { parseSource } from '../../ssh/source.ts';
import { addBySftp, type Addition, takeBack } from './by-sftp.ts';
import { addByShell } from './by-shell.ts';
import { clearSignInNeeded } from './clear.ts';
import { nobodyToAsk, notEnough, takenBack } from './failures.ts';

/** Signs in once in whatever way works, adds this machine's key, and proves that the key alone gets in. */
export async function installKey(route: Route, context: Context): Promise<InstalledKey> {
  const { home, signal, askSecret, signedIn } = context;
  const objection = objectionToKeySetup(home);
  if (objection) throw objection;
  const { ensureOwnKey } = await import('../../reach/own-key.ts');
  const key = ensureOwnKey(home);
  const { host, user, port } = parseSource(route.settings.source);
  const target = { host, user, port };
  const { sshConfig } = route.registration;
  const options = { ...connectOptionsFor(home), sshConfig, hostKey: route.hostKey, signal };

  const connection =
    signedIn ??
    (await connect(target, { ...options, askSecret }).catch((error: unknown) => {
      throw !askSecret && hasCode(error, 'sign-in-needed') ? nobodyToAsk(error.message) : error;
    }));
  try {
    const byShell = await addByShell(connection, key);
    const { added, made }: Addition =
      byShell === undefined ? await addBySftp(connection, key) : { added: byShell };
    try {
      (await connect(target, { ...options, onlyOwnKey: true })).close();
    } catch (error) {
      if (!hasCode(error, 'sign-in-needed')) throw error;
      if (!made) throw notEnough(host);
      throw await takeBack(connection, key, made).then(
        () => takenBack(host),
        () => notEnough(host),
      );
    }
    return {
      server: host,
      fingerprint: key.fingerprint,
      added,
      cleared: await clearSignInNeeded(home, route),
    };
  } finally {
    if (!signedIn) connection.close();
  }
}
