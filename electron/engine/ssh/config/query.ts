import fs from 'node:fs';
import { configError, type Directive, localUser } from '../config-file.ts';
import type { SshTarget } from '../connection.ts';
import { Chosen } from './chosen.ts';
import { parseJumps } from './jumps.ts';
import type { Facts } from './tokens.ts';

export interface QueryOptions {
  signal?: AbortSignal | undefined;
  /** Marks a jump host. These are the ones before it in its chain; if there are any, its own proxy is passed over. */
  after?: SshTarget[] | undefined;
}

/** One host's way through ssh_config: what has been chosen so far, which later lines can depend on. */
export class Query {
  readonly chosen = new Chosen();
  /** The host's name once the first pass has settled it, and so the sign of the final pass. */
  settledName: string | undefined;
  wantsFinalPass = false;
  /** The first `Match` line that only OpenSSH can judge. */
  unjudged: Directive | undefined;

  constructor(
    readonly target: SshTarget,
    private readonly sshConfig: string | undefined,
    readonly options: QueryOptions,
  ) {}

  hostName(): string {
    const { host } = this.target;
    const given = this.chosen.value('hostname')?.replace(/%[h%]/g, (token) => (token === '%h' ? host : '%'));
    return this.settledName ?? given ?? host;
  }

  jumps(): SshTarget[] {
    const line = this.chosen.unlessNone('proxyjump');
    return this.options.after?.length ? this.options.after : line ? parseJumps(line) : [];
  }

  isDirect(): boolean {
    return this.jumps().length === 0 && !this.chosen.unlessNone('proxycommand');
  }

  facts(): Facts {
    const { target, chosen } = this;
    return {
      target,
      hostName: this.hostName(),
      port: target.port ?? chosen.port(),
      user: target.user ?? chosen.value('user') ?? localUser(),
      keyAlias: chosen.value('hostkeyalias') ?? this.hostName(),
      jumpHost: this.jumps().at(-1)?.host ?? '',
    };
  }

  /** Like ssh, takes no command from a file that others could have written, unless it was asked for by name. */
  checkMayRun(line: Directive): void {
    if (this.sshConfig !== undefined || !process.getuid) return;
    const { mode, uid } = fs.statSync(line.file);
    if (mode & fs.constants.S_IWOTH || (uid !== 0 && uid !== process.getuid()))
      throw configError(
        line,
        'runs a command, but others can change that file; make it yours, with chmod 600',
      );
  }
}
