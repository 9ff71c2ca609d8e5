import type { AnyAuthMethod, ParsedKey } from 'ssh2';
import { printable } from '#shared/format.ts';
import type { AskSecret } from '../../caller.ts';
import { type Signer, SingleKeyAgent } from '../agent.ts';
import type { KeyFile } from '../key-file.ts';
import { signWithAgent } from './agent-protocol.ts';
import type { Tried } from './dialling.ts';
import type { Identity } from './identities.ts';
import { stillLocked } from './wording.ts';

const PASSPHRASE_TRIES = 3;
/** An agent may ask its owner first, in a window of its own. */
const AGENT_PATIENCE_MS = { attended: 120_000, unattended: 30_000 };

export interface Offering {
  username: string;
  askSecret: AskSecret | undefined;
  tried: Tried;
  ended: AbortSignal;
  waitFor: <Result>(work: Promise<Result>) => Promise<Result>;
}

export const labelOf = (identity: Identity): string =>
  identity.state === 'in-agent' ? 'the keys in your agent' : identity.file;

async function unlock(
  locked: KeyFile & { state: 'locked' },
  { askSecret, tried }: Offering,
): Promise<ParsedKey | undefined> {
  const { file } = locked;
  tried.obstacle = stillLocked(file, askSecret !== undefined);
  for (let tries = 0; askSecret && tries < PASSPHRASE_TRIES; tries++) {
    const prompt = `Passphrase for ${printable(file)}`;
    const passphrase = await askSecret({ kind: 'passphrase', subject: file, prompt, retry: tries > 0 });
    if (passphrase === undefined) break;
    const key = await locked.unlock(passphrase);
    if (!key) continue;
    tried.obstacle = undefined;
    return key;
  }
  return undefined;
}

/** The request that offers a key. Undefined if it stays locked, and has no public half to show. */
export async function offer(identity: Identity, offering: Offering): Promise<AnyAuthMethod | undefined> {
  const { username, askSecret, tried, ended, waitFor } = offering;
  const signingLater = (publicKey: ParsedKey, sign: Signer['sign']): AnyAuthMethod => {
    const agent = new SingleKeyAgent({ publicKey, sign: (data, options) => waitFor(sign(data, options)) });
    return { type: 'agent', username, agent };
  };

  if (identity.state === 'open') return { type: 'publickey', username, key: identity.privateKey };
  if (identity.state === 'in-agent') {
    return signingLater(identity.publicKey, async (data, { hash }) => {
      const request = { key: identity.publicKey.getPublicSSH(), data, hash };
      const patienceMs = AGENT_PATIENCE_MS[askSecret ? 'attended' : 'unattended'];
      const signature = await signWithAgent(identity.agent, request, patienceMs, ended);
      if (!signature) tried.obstacle = 'Your SSH agent would not sign with its key; unlock it and try again.';
      return signature;
    });
  }
  // The passphrase is asked only for a key that the server wants, where the public half is there to show it.
  if (identity.publicKey) {
    return signingLater(identity.publicKey, async (data, { hash }) =>
      (await unlock(identity, offering))?.sign(data, hash),
    );
  }
  const key = await waitFor(unlock(identity, offering));
  return key && { type: 'publickey', username, key };
}
