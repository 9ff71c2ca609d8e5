// Sorts the trees and the fleet folder by account: sshd heeds only the first line that it finds for a key.
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { parseSource } from '../ssh/source.ts';
import type { Grant } from './line.ts';

export interface ServerGrant extends Grant {
  /** As the sources name it. Null if they are bare paths. */
  server: string | null;
}

export const isBarePath = (place: string): boolean => place.startsWith('/');

function split(place: string): { server: string | null; path: string } {
  if (isBarePath(place)) return { server: null, path: place.replace(/(?<=.)\/+$/, '') };
  const { user, host, port, path } = parseSource(place);
  return { server: `${user ? `${user}@` : ''}${host}${port ? `:${port}` : ''}`, path };
}

/** Each place is `[user@]host:path`, an `ssh://` address, or an absolute path on a server that goes unnamed. */
export function grantsFor(sources: string[], fleet?: { place: string; machine: string }): ServerGrant[] {
  const grants = new Map<string | null, ServerGrant>();
  const on = (server: string | null): ServerGrant => {
    const grant = grants.get(server) ?? { server, trees: [] };
    grants.set(server, grant);
    return grant;
  };
  for (const { server, path } of sources.map(split))
    if (!on(server).trees.includes(path)) on(server).trees.push(path);
  if (fleet) {
    const { server, path } = split(fleet.place);
    on(server).reports = { folder: path, machine: fleet.machine };
  }
  const unnamed = grants.get(null);
  if (unnamed && grants.size > 1) {
    const path = unnamed.trees[0] ?? unnamed.reports?.folder;
    const message = `The other folders name their servers, and "${path}" does not; write it as host:path.`;
    throw new LifeboatError('usage', printable(message));
  }
  return [...grants.values()];
}
