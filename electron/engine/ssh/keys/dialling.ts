// One sign-in may take several connections, since a server allows only a few tries on each.
import type { AskSecret } from '../../context.ts';
import type { Connection, ConnectOptions } from '../connection.ts';

/** What has been tried on one account, over all those connections. */
export class Tried {
  readonly keys = new Set<string>();
  /** The same, as a person knows them. */
  readonly labels = new Set<string>();
  /** OpenSSH hangs up, and logs an attack, at the sixth refusal. */
  keysPerConnection = 5;
  connections = 0;
  hasAnswered = false;
  lacksOpenSsh = false;
  /** Why a key that might have got in was not used. */
  obstacle: string | undefined;
}

export interface Dialling {
  /** By `user@host:port`, since each jump host has its own. */
  accounts: Map<string, Tried>;
  /** The last sign-in that was begun, unless it got in. */
  unfinished?:
    | {
        /** Throws, unless another connection is worth making. */
        judge(failure: unknown): void;
        wasFinishedByOpenSsh(): void;
      }
    | undefined;
}

export type SignInOptions = ConnectOptions & { dialling?: Dialling };

/** Nobody types the same thing twice for one sign-in. A code is good only once. */
function remembering(ask: AskSecret): AskSecret {
  const answers = new Map<string, string>();
  return async (request, withdrawn) => {
    const subject = `${request.kind} ${request.subject}`;
    if (request.retry) answers.delete(subject);
    const answer = answers.get(subject) ?? (await ask(request, withdrawn));
    if (answer !== undefined && request.kind !== 'code') answers.set(subject, answer);
    return answer;
  };
}

export async function signingIn(
  options: ConnectOptions,
  dial: (options: SignInOptions) => Promise<Connection>,
): Promise<Connection> {
  const accounts = new Map<string, Tried>();
  const askSecret = options.askSecret && remembering(options.askSecret);
  for (;;) {
    const dialling: Dialling = { accounts };
    try {
      const connection = await dial({ ...options, askSecret, dialling });
      if (connection.client === 'openssh') dialling.unfinished?.wasFinishedByOpenSsh();
      return connection;
    } catch (error) {
      if (!dialling.unfinished || options.signal?.aborted) throw error;
      dialling.unfinished.judge(error);
    }
  }
}
