import type { ClientChannel } from 'ssh2';
import type { Channel } from './connection.ts';
import { lastOfStderr } from './stderr.ts';

/** Call it in ssh2's own callback: the program's exit can be in the same packet run as its start. */
export function adoptChannel(stream: ClientChannel): Channel {
  let code: number | null = null;
  let stderr = Buffer.alloc(0);
  // Only a write after the end can raise one, and the reader learns of the end anyway.
  stream.on('error', () => undefined);
  stream.on('exit', (status: number | null) => (code = status));
  stream.stderr.on('data', (data: Buffer) => (stderr = lastOfStderr(stderr, data)));

  return {
    stream,
    // The stream's own `close` waits until all its output has been read, which may be never.
    finished: new Promise((resolve) =>
      stream.stderr.once('close', () => resolve({ code, stderr: String(stderr) })),
    ),
    close() {
      stream.close();
      stream.resume();
    },
  };
}
