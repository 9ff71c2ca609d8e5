// npm's `prepare`: builds a bare clone, for an install from a git URL or for `npm pack --ignore-scripts=false`.
import fs from 'node:fs';
import path from 'node:path';
import { build, fail, installModules, ROOT } from './steps.mjs';

const { npm_command, npm_config_global, npm_config_ignore_scripts, npm_config_install_links } = process.env;
const isGitInstall = '_PACOTE_NO_PREPARE_' in process.env;

// npm would report success, and leave a link to the temporary clone that it then deletes.
if (isGitInstall && npm_config_global === 'true' && npm_config_install_links !== 'true')
  fail('npm needs --install-links to install from git globally: npm install --global --install-links URL');

// One install from git runs this more than once, and npm 10 runs it even when told to ignore scripts.
const isBuilt = fs.existsSync(path.join(ROOT, 'dist/node/cli.js'));
if (!isBuilt || (npm_command !== 'install' && npm_config_ignore_scripts !== 'true')) {
  await installModules();
  await build();
}
