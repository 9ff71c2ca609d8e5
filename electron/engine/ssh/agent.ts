import ssh2, { type BaseAgent, type ParsedKey, type SignCallback, type SigningRequestOptions } from 'ssh2';
import { watchSilence } from './silence.ts';

/** A key that signs only once the server has said that it would accept it. */
export interface Signer {
  publicKey: ParsedKey;
  /** Resolves undefined if no signature is to be had. */
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer | undefined>;
}

const AGENT_PATIENCE_MS = 10_000;

/** The keys that an agent holds. One that is absent, broken or stuck holds none. */
export async function agentSigners(socketPath: string | undefined): Promise<Signer[]> {
  if (socketPath === undefined) return [];
  const agent = ssh2.createAgent(socketPath) as BaseAgent<ParsedKey>;
  const keys = await new Promise<ParsedKey[]>((resolve) => {
    const watch = watchSilence(
      () => 0,
      AGENT_PATIENCE_MS,
      () => resolve([]),
    );
    agent.getIdentities((_, found = []) => {
      watch.stop();
      resolve(found as ParsedKey[]);
    });
  });
  return keys.map((publicKey) => ({
    publicKey,
    sign: (data, options) =>
      new Promise((resolve) => agent.sign(publicKey, data, options, (_, signature) => resolve(signature))),
  }));
}

/** ssh2 lets only an agent sign later, and tries all of an agent's keys: so each signer poses as one. */
export class SingleKeyAgent extends ssh2.BaseAgent<ParsedKey> {
  constructor(private readonly signer: Signer) {
    super();
  }

  getIdentities(done: (error: undefined, keys: ParsedKey[]) => void): void {
    done(undefined, [this.signer.publicKey]);
  }

  sign(_: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    this.signer.sign(data, options as SigningRequestOptions).then(
      (signature) => (signature ? done?.(undefined, signature) : done?.(new Error('No signature'))),
      (error: Error) => done?.(error),
    );
  }
}
