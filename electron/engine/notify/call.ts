import { formatDuration } from '#shared/format.ts';

const PATIENCE_MS = 10_000;
const FIRST_RETRY_MS = 30_000;
const LONGEST_RETRY_MS = 30 * 60_000;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  ENOTFOUND: 'its host name was not found',
  EAI_AGAIN: 'its host name could not be looked up',
  ENETUNREACH: 'the network is out of reach',
  EHOSTUNREACH: 'its host is out of reach',
  ERR_INVALID_URL: 'it is not a web address',
  ERR_INVALID_PROTOCOL: 'it is not a web address',
};

export interface CallOptions {
  /** Posted as JSON. With none, the call is a GET. */
  body?: object;
  signal?: AbortSignal | undefined;
  patienceMs?: number;
}

/**
 * Calls an address that the owner set. Resolves to why that failed, or to null, and never rejects.
 * Such an address often holds a token, so the cause is made from codes alone and no redirect is followed.
 */
export async function callAddress(address: string, options: CallOptions = {}): Promise<string | null> {
  const { body, signal, patienceMs = PATIENCE_MS } = options;
  const deadline = AbortSignal.timeout(patienceMs);
  try {
    const status = await statusOf(
      new URL(address),
      body,
      signal ? AbortSignal.any([signal, deadline]) : deadline,
    );
    if (status >= 200 && status < 300) return null;
    return status >= 300 && status < 400
      ? `it answered with a redirect (${status}), which is not followed`
      : `it answered with status ${status}`;
  } catch (error) {
    if (deadline.aborted) return `it did not answer within ${formatDuration(patienceMs / 1000)}`;
    if (signal?.aborted) return 'the call was cancelled';
    const { code = 'no code' } = error as NodeJS.ErrnoException;
    return CAUSES[code] ?? `the call failed (${code})`;
  }
}

async function statusOf(url: URL, body: object | undefined, signal: AbortSignal): Promise<number> {
  // Loaded only here, so that a command with nobody to tell starts fast.
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const headers = { 'user-agent': 'Lifeboat', ...(body && { 'content-type': 'application/json' }) };
  return new Promise((resolve, reject) => {
    request(url, { method: body ? 'POST' : 'GET', headers, signal, agent: false }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    })
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

/** Waits double with each failure. A failure dated ahead of the clock is due at once. */
export function isRetryDue({ at, attempts }: { at: number; attempts: number }, now: number): boolean {
  return now < at || now - at >= Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), LONGEST_RETRY_MS);
}
