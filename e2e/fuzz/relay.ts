// A connection for the real engine, whose channels lead to the real server programs through a hand that can meddle.
import { Duplex, PassThrough } from 'node:stream';
import { LifeboatError } from '#shared/errors.ts';
import { programFor, startPython, startSftp } from './programs.ts';
import { framesIn, GREETING, type Message, packetsIn, packRequest, BEGUN, requestsIn } from './wire.ts';

/** With `cut`, the link ends after these bytes: a false length would leave both ends waiting for each other. */
type Passed = { bytes: Buffer; cut?: boolean } | undefined;

/** Each gives what to pass on instead, if anything. */
export interface Meddler {
  request?(request: Message): Passed;
  frame?(frame: Message & { sent: Buffer }): Passed;
  packet?(packet: Buffer): Passed;
}

export function relay(meddler: Meddler = {}) {
  const endings = [];
  const closers = [];
  let failure: Error | undefined;

  function channelTo(server, carry) {
    const [up, down] = [new PassThrough(), new PassThrough()];
    const pass = (to, bytes: Buffer, instead?: Passed) => {
      if (!to.writableEnded) to[instead?.cut ? 'end' : 'write'](instead?.bytes ?? bytes);
    };
    const stream = Duplex.from({ readable: down, writable: up }).on('error', () => undefined);
    // After a lost link the engine would dial again, and after this it does not.
    down.on('finish', () => (failure = new LifeboatError('cancelled', 'The link ended.')));
    const close = () => void [server.input, down].forEach((side) => side.end());
    const carried = carry(
      up,
      (...what) => pass(server.input, ...what),
      (...what) => pass(down, ...what),
    );
    closers.push(close);
    endings.push(carried.finally(close), server.ended);
    return { stream, close, finished: Promise.resolve({ code: 0, stderr: '' }) };
  }

  async function exec(command: string) {
    const server = await startPython(programFor(command));
    return channelTo(server, async (up, toServer, toClient) => {
      const asked: string[] = [];
      toServer(Buffer.from(GREETING));
      toClient(Buffer.from(BEGUN));
      void (async () => {
        for await (const request of requestsIn(up)) {
          asked.push(request.operation);
          toServer(packRequest(request), meddler.request?.(request));
        }
      })();
      for await (const frame of framesIn(server.output, asked)) toClient(frame.sent, meddler.frame?.(frame));
    });
  }

  async function sftp() {
    const server = startSftp();
    return channelTo(server, async (up, toServer, toClient) => {
      up.on('data', toServer);
      for await (const packet of packetsIn(server.output)) toClient(packet, meddler.packet?.(packet));
    });
  }

  const close = () => closers.forEach((one) => one());
  return {
    ...{ client: 'built-in', exec, sftp, close },
    ...{ wireBytes: () => 0, setPace: () => undefined, failure: () => failure },
    /** Once every program has left. */
    ended: () => (close(), Promise.all(endings)),
  };
}
