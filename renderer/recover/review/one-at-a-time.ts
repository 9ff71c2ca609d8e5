/**
 * Calls that come while `work` runs are all met by one more run. A browser has few connections to the service, and
 * questions about rows long passed must not use up those that decisions need.
 */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let waiting: Promise<void> | undefined;
  return () =>
    (waiting ??= running.then(() => {
      waiting = undefined;
      return (running = work());
    }));
}
