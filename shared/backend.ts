import type { CallInput, CallName, CallOutput, Result, ServiceEvent } from './api.ts';

/** All that the window knows of its host. The preload script provides one, and the loopback client another. */
export interface Backend {
  /** Rejects only when the service cannot be reached. */
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Result<CallOutput<Name>>>;
  /** Returns the way to stop listening. */
  subscribe(listener: (event: ServiceEvent) => void): () => void;
  /** The system's own picker, where there is one. Resolves to null when it is dismissed. */
  pickPath?: (kind: PathKind) => Promise<string | null>;
  /** Only the desktop app can. Reads the switch, after setting it if `on` is given. */
  startAtLogin?: (on?: boolean) => Promise<LoginState>;
}

export interface LoginState {
  on: boolean;
  /** Why it is not as asked, as a sentence. */
  fault: string | null;
}

export type PathKind = 'folder' | 'file';

/** Electron's IPC channels. */
export const CHANNELS = {
  call: 'lifeboat:call',
  event: 'lifeboat:event',
  pickPath: 'lifeboat:pick-path',
  startAtLogin: 'lifeboat:start-at-login',
} as const;
