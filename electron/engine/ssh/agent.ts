import ssh2, { type ParsedKey, type SignCallback, type SigningRequestOptions } from 'ssh2';

/** A key that signs only once the server has said that it would accept it. */
export interface Signer {
  publicKey: ParsedKey;
  /** Resolves undefined if no signature is to be had. */
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer | undefined>;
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
