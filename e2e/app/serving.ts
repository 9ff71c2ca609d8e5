import type { Lifeboat } from '../rig/lifeboat.ts';

export type Serving = Awaited<ReturnType<typeof serve>>;

/** Starts `lifeboat serve`, and waits for its address. */
export async function serve(lifeboat: Lifeboat, ...flags: string[]) {
  const server = lifeboat.start('serve', ...flags);
  const [address] = await server.printed(/http:\S+(?=\s)/);
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    server.child.kill(signal);
    return server.done;
  }
  return { ...server, address, stop };
}
