import type { Duplex } from 'node:stream';
import type { AskSecret } from '../caller.ts';
import type { HostSettings } from './config.ts';
import type { Pace } from './pace/pacer.ts';
import type { Pin } from './pin.ts';

export interface SshTarget {
  /** A host name, an address without brackets, or an ssh_config alias. */
  host: string;
  user?: string;
  port?: number;
}

export type SshClient = 'built-in' | 'openssh';

export type ConnectStep = 'lookup' | 'connection' | 'host-key' | 'sign-in';

export interface ConnectOptions {
  /** Forces one client. If unset, LIFEBOAT_SSH_CLIENT decides, and then `auto`. */
  client?: SshClient | 'auto' | undefined;
  /** This machine's own key, offered whenever the file exists. */
  ownKey?: string | undefined;
  /** The final host is offered `ownKey` and no other key, to prove that it gets in alone. */
  onlyOwnKey?: boolean | undefined;
  /** Hears of each step that succeeds for the final host, in a few printable words; again after a handover. */
  onStep?: ((step: ConnectStep, detail: string) => void) | undefined;
  /** Read instead of the user's and the system's ssh_config, as `ssh -F` does. */
  sshConfig?: string | undefined;
  /** Lifeboat's own known_hosts: read after the user's, and the only one that it writes. */
  acceptedHostKeys: string;
  /** Fingerprints (`SHA256:...`), joined by commas. If given, no other unknown key on the route is accepted. */
  hostKey?: string | undefined;
  /** The only keys that a server or a jump host may show, where a policy says so. */
  pinFor?: ((server: HostSettings) => Pin | undefined) | undefined;
  /** For a recovery: `hostKey` may also name a key that has changed. It is then trusted once, and not remembered. */
  mayBeReinstalled?: boolean | undefined;
  /** Has SSH compress the final host's session, if the server will. For much text over SFTP. */
  compress?: boolean | undefined;
  /** Absent when nobody is there to ask. */
  askSecret?: AskSecret | undefined;
  /** Aborting ends the connection with the code `cancelled`. */
  signal?: AbortSignal | undefined;
  /** How long a server may send nothing, though pinged, before the link counts as lost. Under a minute if unset. */
  silenceMs?: number | undefined;
  /** Is given the count of bytes at the start, since a connection that fails has moved some too. */
  onDial?: ((wireBytes: () => number) => void) | undefined;
}

export interface Channel {
  /** The program's standard input and output. It ends or closes when the program or the link does; it never errors. */
  stream: Duplex;
  /** Never rejects. `code` is null if the server gave none; `stderr` is its last few kilobytes. */
  finished: Promise<{ code: number | null; stderr: string }>;
  close(): void;
}

/** A signed-in SSH connection. Its calls reject with a `LifeboatError`. */
export interface Connection {
  client: SshClient;
  /** Resolves undefined if the server refuses to run commands. */
  exec(command: string): Promise<Channel | undefined>;
  /** Resolves undefined if the server has no SFTP subsystem. */
  sftp(): Promise<Channel | undefined>;
  /** Both directions so far, SSH included. */
  wireBytes(): number;
  /** Applies at once, to open channels too. It starts at full speed. */
  setPace(pace: Pace): void;
  /** Why the link is down (`connection-lost` or `cancelled`), or undefined while it is up or once `close` ended it. */
  failure(): Error | undefined;
  /** Never keeps the process waiting for the server's goodbye. */
  close(): void;
}
