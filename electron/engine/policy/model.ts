import { hostname } from 'node:os';
import type { PolicyScope } from '#shared/policy.ts';

export interface DeclaredMirror {
  name: string;
  source: string;
  /** Absolute, with links not yet resolved. */
  folder: string;
  /** By the keys of `lifeboat set`, as typed there. A list of patterns has one a line. */
  values: Record<string, string>;
  locked: string[];
}

export interface PinnedHost {
  /** An alias or a host name, or `[host]:port`, in lower case. */
  host: string;
  /** The type is known only where the whole key was given. */
  keys: { fingerprint: string; type?: string }[];
}

export interface Policy {
  /** Undefined if there is no policy. */
  file: string | undefined;
  scope: PolicyScope;
  machine: string;
  /** `[user@]host:FOLDER` */
  fleet?: string | undefined;
  sshConfig?: string | undefined;
  minCopies: number;
  requireEncryption: boolean;
  allowKeySetup: boolean;
  allowUpdates: boolean;
  allowOtherMirrors: boolean;
  paused: boolean;
  pinnedHosts: PinnedHost[];
  mirrors: DeclaredMirror[];
  /** The file has no key at all, as one that is being written over has for a moment. */
  isEmpty?: boolean;
  /** Why the file cannot be used as it now is. The rest is then the last good policy, if there was one. */
  problem?: string | undefined;
  /** The machine-wide file has never been usable for this user, so what it forbids is not known. */
  neverRead?: boolean;
}

export const noPolicy = (): Policy => ({
  file: undefined,
  scope: 'user',
  machine: hostname(),
  minCopies: 1,
  requireEncryption: false,
  allowKeySetup: true,
  allowUpdates: true,
  allowOtherMirrors: true,
  paused: false,
  pinnedHosts: [],
  mirrors: [],
});

export interface PolicyText {
  file: string;
  scope: PolicyScope;
  text: string;
}
