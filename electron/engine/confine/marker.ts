import type { Context } from '../context.ts';
import { diskPath, typedPath, writeAtomically } from '../disk/files.ts';
import { putExpected } from '../fleet/put.ts';
import type { Policy } from '../policy/model.ts';
import { pinFor, pinIn } from '../policy/pins.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { connect } from '../ssh/connect.ts';
import { parseSource } from '../ssh/source.ts';
import type { BytePath } from '../tree/names.ts';
import { isBarePath } from './grants.ts';

interface SignIn {
  sshConfig: string | undefined;
  hostKey: string | undefined;
  /** Not if it is the key being confined, which would get in first and then be refused. */
  mayUseOwnKey: boolean;
  /** Its pins count where the policy in force has none for the host. */
  policy: Policy;
}

/** Has `fleet` miss a machine until it reports. A bare path is on this computer. */
export async function expectMachine(
  { place, machine }: { place: string; machine: string },
  { sshConfig, hostKey, mayUseOwnKey, policy }: SignIn,
  { home, signal, askSecret }: Context,
): Promise<void> {
  if (isBarePath(place)) {
    const marker = (prefix: string): BytePath => diskPath(typedPath(`${place}/${prefix}${machine}.expected`));
    return writeAtomically(marker(''), '', marker(`.${process.pid}.`));
  }
  const { acceptedHostKeys, ownKey } = connectOptionsFor(home);
  const source = parseSource(place);
  const connection = await connect(source, {
    ...{ acceptedHostKeys, hostKey, signal, askSecret },
    pinFor: (server) => pinFor(home, server) ?? pinIn(policy, server),
    sshConfig: sshConfig && typedPath(sshConfig),
    ownKey: mayUseOwnKey ? ownKey : undefined,
  });
  await putExpected(connection, source.path, machine).finally(() => connection.close());
}
