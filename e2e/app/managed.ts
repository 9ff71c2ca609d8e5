import fs from 'node:fs';
import type { Site } from '../rig/site.ts';
import { test as base } from './fixtures.ts';

/** The service follows `policy.toml`, as it would the machine-wide file. */
export const test = base.extend({
  async lifeboat({ site, lifeboat }, use) {
    Object.assign(lifeboat.options.env, { LIFEBOAT_POLICY: site.at('policy.toml') });
    fs.writeFileSync(site.at('policy.toml'), '');
    fs.mkdirSync(site.at('fleet'));
    await use(lifeboat);
  },
});

/** `top` and `film` are further lines, for the file's top and for its one mirror. */
export function setPolicy(site: Site, { top = [], film }: { top?: string[]; film?: string[] }) {
  const lines = [
    'machine = "here"',
    `ssh_config = "${site.sshConfig}"`,
    `fleet = "studio:${site.at('fleet')}"`,
    ...top,
    ...(film
      ? [
          '[[mirror]]',
          'name = "film"',
          `source = "studio:${site.tree}"`,
          `folder = "${site.at('film')}"`,
          'every = "never"',
          ...film,
        ]
      : []),
  ];
  fs.writeFileSync(site.at('policy.draft'), `${lines.join('\n')}\n`);
  fs.renameSync(site.at('policy.draft'), site.at('policy.toml'));
}
