import { LifeboatError } from '#shared/errors.ts';
import type { Connection, ConnectOptions, SshTarget } from '../connection.ts';
import type { NeedsOpenSsh } from './handover.ts';

export function connectWithOpenSsh(
  target: SshTarget,
  _options: ConnectOptions,
  why: NeedsOpenSsh | undefined,
): Promise<Connection> {
  return Promise.reject(why ?? new LifeboatError('usage', `OpenSSH cannot reach ${target.host} yet; use auto.`));
}
