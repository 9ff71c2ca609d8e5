// One sign-in may take several connections, since a server allows only a few tries on each.
import type { AskSecret } from '../../caller.ts';
import type { HostSettings } from '../config.ts';
import type { Connection, ConnectOptions } from '../connection.ts';

/** Machines behind different gates may share an address, and must not be given each other's passwords. */
export function accountOf({
  user,
  hostKeyAlias,
  hostName,
  port,
}: Pick<HostSettings, 'user' | 'hostKeyAlias' | 'hostName' | 'port'>): string {
  return `${user}@${hostKeyAlias ?? hostName}:${port}`;
}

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
  /** By place on the route, nearest first: one account may be on it twice. */
  tried: (Tried | undefined)[];
  /** How many hosts of the route have let this connection in. */
  passed: number;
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
export function remembering(ask: AskSecret): AskSecret {
  const answers = new Map<string, string>();
  return async (request, withdrawn) => {
    const subject = `${request.kind} ${request.subject}`;
    if (request.retry) answers.delete(subject);
    const answer = answers.get(subject) ?? (await ask(request, withdrawn));
    if (answer !== undefined && ['password', 'passphrase'].includes(request.kind))
      answers.set(subject, answer);
    return answer;
  };
}

export async function signingIn(
  options: ConnectOptions,
  dial: (options: SignInOptions) => Promise<Connection>,
): Promise<Connection> {
  const tried: Dialling['tried'] = [];
  const askSecret = options.askSecret && remembering(options.askSecret);
  for (;;) {
    const dialling: Dialling = { tried, passed: 0 };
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
