/**
 * How long a server's programs get to start, and to leave. A start-up file that runs another shell, or asks a
 * question, would wait for ever on a healthy link. Together they end before a sync gives up on a silent server.
 */
export const WAIT_MS = { helper: 60_000, sftp: 40_000, sftpAgain: 10_000, exit: 5000 };

/** Undefined if `event` takes longer than it is given. */
export function waitFor<Result>(
  what: keyof typeof WAIT_MS,
  event: Promise<Result>,
): Promise<Result | undefined> {
  let timer: NodeJS.Timeout;
  const tooLate = new Promise<undefined>(
    (resolve) => (timer = setTimeout(() => resolve(undefined), WAIT_MS[what])),
  );
  return Promise.race([event, tooLate]).finally(() => clearTimeout(timer));
}
