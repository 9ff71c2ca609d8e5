// npm's `prepare`: builds a bare clone, for an install from a git URL or for `npm pack --ignore-scripts=false`.
import fs from 'node:fs';
import path from 'node:path';
import { build, fail, installModules, ROOT } from './steps.mjs';

const { npm_command, npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;

// npm would report success, and leave a link to the temporary clone that it then deletes.
if (_PACOTE_NO_PREPARE_ && npm_config_global === 'true' && npm_config_install_links !== 'true')
  fail('npm needs --install-links to install from git globally: npm install --global --install-links URL');

// One install from git runs this more than once.
if (npm_command !== 'install' || !fs.existsSync(path.join(ROOT, 'dist/node/cli.js'))) {
  await installModules();
  await build();
}
