import { LifeboatError } from '#shared/errors.ts';
import { loadMirror } from '../../mirror/mirror.ts';
import { mirrorNames } from '../../mirror/registry.ts';
import type { Route } from '../../reach/reach.ts';
import { forgetRefusals } from '../../ssh/keys/refusals.ts';
import { parseSource } from '../../ssh/source.ts';
import { readState, type State } from '../../store/state.ts';
import { Store } from '../../store/store.ts';

function accountOf({ settings, registration }: Route): string {
  const { host, user, port } = parseSource(settings.source);
  return JSON.stringify([host, user, port, registration.sshConfig]);
}

const isWaiting = ({ lastSync }: State): boolean => lastSync?.error?.code === 'sign-in-needed';

async function clear(home: string, name: string, account: string): Promise<boolean> {
  const mirror = loadMirror(home, name);
  if (accountOf(mirror) !== account || !isWaiting(readState(mirror.layout))) return false;
  return Store.write(mirror, (store) => {
    const { lastSync } = store.state;
    // The sync still counts as failed, and the copy is no younger.
    if (lastSync && isWaiting(store.state))
      store.update({ lastSync: { ...lastSync, error: undefined, failures: 0 } });
    return true;
  });
}

/** Ends "sign-in needed" for every mirror that signs in as `route` does. Returns their names. */
export async function clearSignInNeeded(home: string, route: Route): Promise<string[]> {
  forgetRefusals(home);
  const cleared: string[] = [];
  for (const name of mirrorNames(home)) {
    try {
      if (await clear(home, name, accountOf(route))) cleared.push(name);
    } catch (error) {
      // A mirror that is busy or unplugged is put right by its next sync.
      if (!(error instanceof LifeboatError)) throw error;
    }
  }
  return cleared;
}
