// The two requests that Lifeboat makes of an agent. ssh2's own hide certificates and security keys, and never give up.
import type { Duplex } from 'node:stream';
import ssh2 from 'ssh2';
import { watchSilence } from '../silence.ts';
import { packFields, uint32, unpackFields } from './fields.ts';

const [LIST, LISTED, SIGN, SIGNED] = [11, 12, 13, 14];
const RSA_FLAGS: Record<string, number> = { sha256: 2, sha512: 4 };
const LIST_PATIENCE_MS = 10_000;
const WINDOWS_AGENT = /^[\\/]{2}\.[\\/]pipe[\\/]openssh-ssh-agent$/;

/** Pageant has no address to find it by, so it is asked wherever Windows' own agent is. */
export function agentsAt(address: string | undefined): string[] {
  if (address === undefined) return [];
  return WINDOWS_AGENT.test(address) ? [address, 'pageant'] : [address];
}

/** Resolves undefined if the agent is absent, broken or stuck, or says no. */
function ask(
  address: string,
  request: Buffer,
  expected: number,
  patienceMs: number,
  withdrawn?: AbortSignal,
): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    let stream: Duplex | undefined;
    let received = Buffer.alloc(0);
    const giveUp = (): void => finish(undefined);
    const watch = watchSilence(() => 0, patienceMs, giveUp);
    function finish(answer: Buffer | undefined): void {
      watch.stop();
      withdrawn?.removeEventListener('abort', giveUp);
      stream?.destroy();
      resolve(answer?.[0] === expected ? answer.subarray(1) : undefined);
    }
    withdrawn?.addEventListener('abort', giveUp);
    // A socket, a Windows pipe, Pageant and Cygwin's agent all come as a stream.
    ssh2.createAgent(address).getStream?.((error, opened) => {
      if (error || !opened) return giveUp();
      stream = opened.on('error', giveUp).on('close', giveUp);
      stream.on('data', (bytes: Buffer) => {
        received = Buffer.concat([received, bytes]);
        const [answer] = unpackFields(received);
        if (answer) finish(answer);
      });
      stream.write(packFields(request));
    });
  });
}

/** Every public key and certificate that it holds, in SSH's wire format. */
export async function listAgent(address: string): Promise<Buffer[]> {
  const answer = await ask(address, Buffer.of(LIST), LISTED, LIST_PATIENCE_MS);
  // A count comes first, and a comment follows each key.
  return answer ? unpackFields(answer, 4).filter((_, index) => index % 2 === 0) : [];
}

export async function signWithAgent(
  address: string,
  { key, data, hash = '' }: { key: Buffer; data: Buffer; hash: string | undefined },
  patienceMs: number,
  withdrawn: AbortSignal,
): Promise<Buffer | undefined> {
  const request = Buffer.concat([Buffer.of(SIGN), packFields(key, data), uint32(RSA_FLAGS[hash] ?? 0)]);
  const answer = await ask(address, request, SIGNED, patienceMs, withdrawn);
  const [named] = answer ? unpackFields(answer) : [];
  return named && unpackFields(named)[1];
}
