import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { ON_WINDOWS } from '../../disk/system.ts';
import program from './bridge.cjs?raw';

/** A socket's path holds 103 bytes on macOS. The folder's name, the socket's, and a suffix of ssh's take 40. */
const SOCKET_PARENT = /^\/[\w./-]{0,62}$/;
const LAUNCHER = '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$LIFEBOAT_NODE" "$0.cjs" "$@"\n';

export interface Prompt {
  prompt: string;
  /** `none` for a notice, `confirm` for a yes or no, and otherwise empty. */
  style: string;
}

export interface BridgeHandlers {
  /** `withdrawn` says that ssh has stopped waiting. */
  answer(prompt: Prompt, withdrawn: AbortSignal): Promise<string | undefined>;
  relay(socket: net.Socket): void;
}

/** Passes over places where a socket's path would be too long or need quoting, or where nothing may be run. */
function makeFolder(isPortable: boolean): string {
  const parents = [os.tmpdir(), process.env.XDG_RUNTIME_DIR ?? '', '/tmp', os.homedir()];
  for (const parent of ON_WINDOWS ? [os.tmpdir()] : parents.filter((place) => SOCKET_PARENT.test(place))) {
    let folder: string | undefined;
    try {
      folder = fs.mkdtempSync(path.join(parent, 'lifeboat-'));
      fs.writeFileSync(path.join(folder, 'ask.cjs'), program);
      if (isPortable) return folder;
      fs.writeFileSync(path.join(folder, 'ask'), LAUNCHER, { mode: 0o700 });
      fs.accessSync(path.join(folder, 'ask'), fs.constants.X_OK);
      return folder;
    } catch {
      if (folder) fs.rmSync(folder, { recursive: true, force: true });
    }
  }
  throw new LifeboatError(
    'disk-error',
    'No temporary folder could be made for ssh; point TMPDIR at a short, plain path where programs may run.',
  );
}

/** The private folder of one ssh process, and the socket by which that process calls back. */
export class Bridge {
  readonly folder: string;
  readonly environment: NodeJS.ProcessEnv;
  readonly proxyCommand: string;
  private readonly server: net.Server;
  private readonly sockets = new Set<net.Socket>();

  /** `isPortable` does without a shell script, as Windows must: a batch file would run a server's prompt. */
  constructor(
    isPortable: boolean,
    private readonly handlers: BridgeHandlers,
  ) {
    this.folder = makeFolder(isPortable);
    const address = ON_WINDOWS ? `\\\\.\\pipe\\lifeboat-${randomUUID()}` : this.at('bridge');
    const launcher = isPortable ? process.execPath : this.at('ask');
    this.proxyCommand = `"${launcher.replaceAll('%', '%%')}" lifeboat-relay jump`;
    this.environment = {
      ...process.env,
      LIFEBOAT_BRIDGE: address,
      LIFEBOAT_NODE: process.execPath,
      SSH_ASKPASS: launcher,
      SSH_ASKPASS_REQUIRE: 'force',
      SSH_ASKPASS_PROMPT: undefined,
      // Before 8.4 it is this, and the lack of a terminal, that makes ssh use SSH_ASKPASS.
      DISPLAY: process.env.DISPLAY || 'none',
      ...(isPortable && {
        ELECTRON_RUN_AS_NODE: '1',
        NODE_OPTIONS: `--require ${JSON.stringify(this.at('ask.cjs'))}`,
      }),
    };
    this.server = net.createServer((socket) => this.greet(socket));
    // Without it a question goes unanswered, and the sign-in fails with its own reason.
    this.server.on('error', () => undefined).listen(address);
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
    fs.rm(this.folder, { recursive: true, force: true }, () => undefined);
  }

  private greet(socket: net.Socket): void {
    const gone = new AbortController();
    this.sockets.add(socket);
    socket.on('error', () => undefined).on('close', () => gone.abort());
    let heard = Buffer.alloc(0);
    const listen = (data: Buffer): void => {
      heard = Buffer.concat([heard, data]);
      const end = heard.indexOf('\n');
      if (end < 0) return;
      socket.off('data', listen);
      this.serve(socket, heard.toString('utf8', 0, end), heard.subarray(end + 1), gone.signal).catch(() =>
        socket.destroy(),
      );
    };
    socket.on('data', listen);
  }

  private async serve(socket: net.Socket, line: string, rest: Buffer, gone: AbortSignal): Promise<void> {
    const call = JSON.parse(line) as Prompt | { isRelay: true };
    if ('isRelay' in call) {
      socket.pause().unshift(rest);
      return this.handlers.relay(socket);
    }
    const answer = await this.handlers.answer(call, gone);
    socket.end(answer === undefined ? '' : `${answer}\n`);
  }
}
