import type { Directive } from '../config-file.ts';
import type { SshTarget } from '../connection.ts';
import type { Query } from './query.ts';
import { expandCommand, expandText, type Facts } from './tokens.ts';

export type Proxy =
  /** `hops` are nearest first. */
  { kind: 'jump'; hops: SshTarget[] } | { kind: 'command'; command: string; line: Directive };

export function proxyOf(query: Query, facts: Facts): Proxy | undefined {
  const { chosen, options } = query;
  if (options.after?.length) return { kind: 'jump', hops: options.after };

  const jump = chosen.unlessNone('proxyjump');
  if (jump) {
    // The line is split first, so that a comma or an @ in a name adds no host.
    const hops = query.jumps().map((hop) => ({
      ...hop,
      host: expandText(jump, hop.host, facts),
      ...(hop.user && { user: expandText(jump, hop.user, facts) }),
    }));
    return { kind: 'jump', hops };
  }

  const line = chosen.unlessNone('proxycommand');
  if (!line) return undefined;
  query.checkMayRun(line);
  return { kind: 'command', command: expandCommand(line, line.text, facts), line };
}
