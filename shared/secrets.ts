/** Something that must be typed to sign in. It never holds the answer. */
export interface SecretRequest {
  /**
   * A `code` is whatever else a server asks for. It is good only once. A `notice`, such as to touch a security key,
   * has nothing to type: it stands until it is withdrawn, and declining it ends the sign-in.
   */
  kind: 'passphrase' | 'password' | 'code' | 'notice';
  /** What it opens: a key's file, or `user@host:port`. */
  subject: string;
  /** Safe to print. For a code it quotes the server. */
  prompt: string;
  /** The last answer was refused. */
  retry: boolean;
}

/** A request that a job is waiting on. */
export interface Question extends SecretRequest {
  id: string;
}
