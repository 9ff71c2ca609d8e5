import { once } from 'node:events';
import net from 'node:net';

/** Bits per second each way, and the round trip in milliseconds. */
export const LINKS = {
  open: { down: Infinity, up: Infinity, rtt: 0 },
  isdn: { down: 128e3, up: 128e3, rtt: 60 },
  dsl: { down: 8e6, up: 1e6, rtt: 80 },
  satellite: { down: 20e6, up: 2e6, rtt: 600 },
};

const SEGMENT_BYTES = 1448;
const MODEM_BUFFER_MS = 200;

export type Link = Awaited<ReturnType<typeof openLink>>;

/** A loopback TCP relay that delays, throttles and counts. Change `shape` or `frozen` at any time. */
export async function openLink(targetPort: number) {
  const sockets = new Set<net.Socket>();
  // Shared by all connections, so that more of them buy no more bandwidth.
  const busyUntil = { down: 0, up: 0 };
  let watchers: { total: number; action: () => void }[] = [];

  const options = { noDelay: true, allowHalfOpen: true };
  const server = net.createServer(options, (near) => {
    if (link.refusing) return void near.destroy();
    const far = net.connect({ port: targetPort, host: '127.0.0.1', ...options });
    relay(near, far, 'up');
    relay(far, near, 'down');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const link = {
    port: (server.address() as net.AddressInfo).port,
    shape: LINKS.open,
    /** While true, whatever is sent is lost and neither end is told. */
    frozen: false,
    /** While true, new connections are hung up on. */
    refusing: false,
    bytes: { down: 0, up: 0 },
    total: () => link.bytes.down + link.bytes.up,
    reset: () => void (link.bytes = { down: 0, up: 0 }),
    /** Calls `action` once, when `bytes` more have crossed: a fault in mid-transfer, with no timing. */
    after: (bytes: number, action: () => void) => void watchers.push({ total: link.total() + bytes, action }),
    cut: () => sockets.forEach((socket) => socket.destroy()),
    close() {
      link.cut();
      server.close();
    },
  };

  function count(way: 'up' | 'down', bytes: number) {
    link.bytes[way] += bytes;
    const due = watchers.filter((watcher) => watcher.total <= link.total());
    watchers = watchers.filter((watcher) => !due.includes(watcher));
    for (const { action } of due) action();
  }

  function relay(from: net.Socket, to: net.Socket, way: 'up' | 'down') {
    const queue: { data: Buffer | null; due: number }[] = [];
    let timer: NodeJS.Timeout | undefined;

    function deliver() {
      clearTimeout(timer);
      while (queue.length > 0 && queue[0].due <= performance.now()) {
        const [{ data }] = queue.splice(0, 1);
        if (link.frozen || to.destroyed) continue;
        if (!data) return void to.end();
        to.write(data);
        count(way, data.length);
      }
      if (queue.length > 0) timer = setTimeout(deliver, Math.max(0, queue[0].due - performance.now()));
      const modemFull = queue.length > 0 && busyUntil[way] - performance.now() > MODEM_BUFFER_MS;
      if (modemFull || to.writableNeedDrain) from.pause();
      else from.resume();
    }

    function enqueue(data: Buffer | null) {
      const { [way]: rate, rtt } = link.shape;
      busyUntil[way] = Math.max(busyUntil[way], performance.now()) + ((data?.length ?? 0) * 8000) / rate;
      queue.push({ data, due: busyUntil[way] + rtt / 2 });
    }

    from.on('data', (data: Buffer) => {
      const step = link.shape[way] === Infinity ? data.length : SEGMENT_BYTES;
      for (let at = 0; at < data.length; at += step) enqueue(data.subarray(at, at + step));
      deliver();
    });
    from.on('end', () => {
      enqueue(null);
      deliver();
    });
    from.on('error', () => to.destroy());
    from.on('close', () => sockets.delete(from));
    to.on('drain', deliver);
    sockets.add(from);
  }

  return link;
}
