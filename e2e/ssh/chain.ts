import fs from 'node:fs';
import { afterAll, afterEach, beforeAll, onTestFinished } from 'vitest';
import { connect } from '../../electron/engine/ssh/connect.ts';
import type { ConnectOptions } from '../../electron/engine/ssh/connection.ts';
import { LINKS } from '../rig/link.ts';
import { openSite, type Site, type SiteOptions } from '../rig/site.ts';

let made = 0;

/** Servers for all the tests of a file, by alias. Each has its own link, host key and user key. */
export function useHosts<Alias extends string>(wanted: Record<Alias, SiteOptions>) {
  const sites = {} as Record<Alias, Site>;
  const all = () => Object.values<Site>(sites);
  beforeAll(async () => {
    const aliases = Object.keys(wanted) as Alias[];
    await Promise.all(aliases.map(async (alias) => (sites[alias] = await openSite(wanted[alias]))));
  });
  afterEach(() => {
    for (const { link } of all()) {
      link.cut();
      Object.assign(link, { frozen: false, refusing: false, shape: LINKS.open }).reset();
    }
  });
  afterAll(() => Promise.all(all().map((site) => site.close())));

  /** `lines` win over each host's usual ones. */
  function writeConfig(lines: string[]) {
    const usual = Object.entries<Site>(sites).flatMap(([alias, site]) => [
      `Host ${alias}`,
      'HostName 127.0.0.1',
      `Port ${site.link.port}`,
      fs.readFileSync(site.sshConfig, 'utf8').split('Host *')[1],
    ]);
    const file = all()[0].at(`config-${++made}`);
    fs.writeFileSync(file, [...lines, ...usual].join('\n'));
    return file;
  }

  /** Connects to `studio` with the built-in client. `lines` begin in its block. */
  async function dial(lines: string[], options: Partial<ConnectOptions> = {}, user?: string) {
    const sshConfig = writeConfig(['Host studio', ...lines]);
    const connection = await connect(
      { host: 'studio', user },
      { client: 'built-in', sshConfig, acceptedHostKeys: `${sshConfig}-accepted`, ...options },
    );
    onTestFinished(connection.close);
    return connection;
  }
  return { sites, writeConfig, dial };
}
