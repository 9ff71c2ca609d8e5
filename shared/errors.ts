/** Every failure that Lifeboat can name. Programs match on these, so a code is never renamed or removed. */
export const ERROR_CODES = [
  'usage',
  'bad-source',
  'bad-name',
  'unknown-mirror',
  'name-taken',
  'bad-ssh-config',
  'unreachable',
  'host-key-unknown',
  'host-key-changed',
  'sign-in-needed',
  'key-not-installed',
  'forbidden',
  'bad-policy',
  'connection-lost',
  'helper-unavailable',
  'sftp-unavailable',
  'source-missing',
  'source-unreadable',
  'server-command-failed',
  'protocol',
  'folder-not-empty',
  'folder-nested',
  'folder-unusable',
  'seed-unusable',
  'not-a-mirror',
  'newer-format',
  'unavailable',
  'busy',
  'paused',
  'waiting',
  'disk-full',
  'disk-error',
  'unencrypted',
  'service-failed',
  'store-damaged',
  'not-found',
  'bad-plan',
  'decisions-changed',
  'cancelled',
  'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure as it crosses a process boundary, and as `--json` prints it. */
export interface Failure {
  code: ErrorCode;
  /** Plain words: the cause, then the next step. */
  message: string;
  /** Facts that a caller needs to offer the next step, such as a host key's `fingerprint`. */
  details?: Record<string, string>;
}

export class LifeboatError extends Error implements Failure {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, string>,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is LifeboatError {
  return error instanceof LifeboatError && codes.includes(error.code);
}

/** Undefined if `attempt` meets a failure that has a name. A fault of Lifeboat's own still throws. */
export function unlessFaulty<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof LifeboatError) return undefined;
    throw error;
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof LifeboatError) {
    return { code: error.code, message: error.message, ...(error.details && { details: error.details }) };
  }
  const cause = error instanceof Error ? error.message : String(error);
  return { code: 'internal', message: `Lifeboat hit a fault of its own (${cause}); please report it.` };
}
