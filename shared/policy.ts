// What the window and `--json` are told of the policy. It holds no alert address.

/** `machine`: the machine-wide file. `user`: the file that this user last gave to `provision`. */
export type PolicyScope = 'machine' | 'user';

/** How the policy bears on one mirror. */
export interface Managed {
  file: string;
  /** Whether the policy declares this mirror, which then cannot be removed. */
  listed: boolean;
  /** The keys of `lifeboat set`, and `exclude`, `scratch` and `priority`, that may not be changed. */
  locked: string[];
  /** Why the policy keeps it from syncing, as a sentence. It cannot be resumed here. */
  stopped: string | null;
}

export interface PolicyState {
  file: string;
  scope: PolicyScope;
  machine: string;
  fleet: string | null;
  paused: boolean;
  allowOtherMirrors: boolean;
  allowUpdates: boolean;
  requireEncryption: boolean;
  /** The mirrors that it lists, and that were retired on this computer. */
  retired: string[];
  /** Why the file, as it now is, is not wholly in force. Sentences. */
  problems: string[];
}

/** Values are as `lifeboat set` shows them, but for secrets, which are `(hidden)`. */
export interface SettingChange {
  key: string;
  from: string;
  to: string;
}

export interface MirrorChange {
  name: string;
  folder: string;
  /** `drop` takes it off the list, and `release` hands it back to its user. Neither touches its files. */
  action: 'add' | 'take-over' | 'change' | 'keep' | 'drop' | 'release' | 'away' | 'retired';
  settings: SettingChange[];
}

export interface ProvisionReport {
  file: string;
  dryRun: boolean;
  /** Whether anything changed, or on a dry run would. */
  changed: boolean;
  /** The keys outside any mirror. */
  policy: SettingChange[];
  mirrors: MirrorChange[];
  warnings: string[];
}
