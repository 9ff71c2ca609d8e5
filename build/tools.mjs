// The programs that the tests need from the operating system.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fail, IS_ROOT_USER, must, run } from './steps.mjs';

/** @typedef {{ names: string[], debianPackage: string }} Tool */

/** @type {Tool} */
export const SSHD = { names: ['sshd'], debianPackage: 'openssh-server' };

/** @type {Tool} */
export const CHROMIUM = {
  names: [
    ...(process.env.LIFEBOAT_CHROMIUM ? [process.env.LIFEBOAT_CHROMIUM] : []),
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ],
  debianPackage: 'chromium',
};

/** @type {Tool[]} */
const LINUX_TOOLS = [
  { names: ['setpriv'], debianPackage: 'util-linux' },
  {
    names: ['x86_64', 'aarch64'].map((chip) => `/lib/${chip}-linux-gnu/security/pam_oath.so`),
    debianPackage: 'libpam-oath',
  },
  { names: ['/usr/bin/python3'], debianPackage: 'python3' },
  { names: ['/usr/share/i18n/charmaps/BIG5.gz'], debianPackage: 'locales' },
  { names: ['krb5kdc'], debianPackage: 'krb5-kdc' },
  { names: ['kadmin.local'], debianPackage: 'krb5-admin-server' },
  { names: ['kinit'], debianPackage: 'krb5-user' },
  { names: ['systemd-analyze'], debianPackage: 'systemd' },
  { names: ['gcc'], debianPackage: 'gcc' },
  { names: ['/usr/include/stdlib.h'], debianPackage: 'libc6-dev' },
  { names: ['mkfs.exfat'], debianPackage: 'exfatprogs' },
  { names: ['mount.exfat-fuse'], debianPackage: 'exfat-fuse' },
];

/** @type {Tool[]} */
const TOOLS = [
  SSHD,
  CHROMIUM,
  { names: ['ssh-keygen'], debianPackage: 'openssh-client' },
  { names: ['dropbear'], debianPackage: 'dropbear-bin' },
  { names: ['puttygen'], debianPackage: 'putty-tools' },
  { names: ['python3'], debianPackage: 'python3' },
  { names: ['git'], debianPackage: 'git' },
  { names: ['tcsh'], debianPackage: 'tcsh' },
  { names: ['fish'], debianPackage: 'fish' },
  { names: ['dash'], debianPackage: 'dash' },
  { names: ['pgrep'], debianPackage: 'procps' },
  ...(process.platform === 'linux' ? LINUX_TOOLS : []),
];

const PERMISSION_POWERS = '-dac_override,-dac_read_search';

/**
 * What to put before a command. Root can read anything, which would hide every fault with permissions. Nothing
 * started beneath setpriv, sshd and its sessions included, can win back a power taken out of the bounding set.
 */
export const HEEDING_PERMISSIONS = IS_ROOT_USER
  ? ['setpriv', `--bounding-set=${PERMISSION_POWERS}`, `--inh-caps=${PERMISSION_POWERS}`]
  : [];

/** Servers and disk tools live in folders that only root's PATH names. */
export const SEARCH_PATH = [process.env.PATH, '/usr/local/sbin', '/usr/sbin', '/sbin'].join(path.delimiter);

/**
 * @param {Tool} tool
 * @returns {string | undefined} Its full path.
 */
export function locate({ names }) {
  const folders = SEARCH_PATH.split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(fs.existsSync);
}

/**
 * Installs what is missing where it may (Debian, as root), and otherwise fails naming the command.
 * @param {Tool[]} [tools]
 * @param {string} [whoNeeds]
 */
export async function installTools(tools = TOOLS, whoNeeds = 'The tests need') {
  if (tools === TOOLS) await fetchPromtool();
  const packages = tools.filter((tool) => !locate(tool)).map((tool) => tool.debianPackage);
  if (packages.length === 0) return;

  const install = ['install', '--yes', '--no-install-recommends', ...packages];
  const command = `sudo apt-get ${install.join(' ')}`;
  const needs = `${whoNeeds} ${packages.join(', ')}`;
  if (!fs.existsSync('/etc/debian_version')) {
    fail(`${needs}: install them with this system's package manager (on Debian: ${command}).`);
  }
  if (!IS_ROOT_USER) fail(`${needs}. Run: ${command}`);

  console.error(`Installing ${packages.join(', ')}...`);
  const options = { env: { ...process.env, PATH: SEARCH_PATH, DEBIAN_FRONTEND: 'noninteractive' } };
  // One unreachable source fails the update, though the others may hold all that is needed.
  await run('apt-get', ['-qq', 'update'], options);
  await must('apt-get', ['-qq', ...install], options);
}

const UNPACKED = fileURLToPath(new URL('../.tools', import.meta.url));

/** @type {Tool} */
const PROMTOOL = { names: ['promtool', path.join(UNPACKED, 'promtool')], debianPackage: 'prometheus' };

/**
 * Debian 12 has it only in the server's package, and installing that would start the server. So it is unpacked.
 * @returns {Promise<string>} Its full path.
 */
export async function fetchPromtool() {
  const found = locate(PROMTOOL);
  if (found) return found;
  if (!fs.existsSync('/etc/debian_version')) fail('The tests need promtool, which comes with Prometheus.');
  console.error('Unpacking promtool...');
  fs.mkdirSync(UNPACKED, { recursive: true });
  const draft = fs.mkdtempSync(path.join(UNPACKED, 'draft-'));
  const script = [
    'cd "$0"',
    'package=prometheus; apt-cache show promtool 2>/dev/null | grep -q ^Filename && package=promtool',
    'apt-get -qq download $package || { apt-get -qq update; apt-get -qq download $package; }',
    'dpkg-deb --extract ./*.deb . && mv usr/bin/promtool ..',
  ];
  await must('sh', ['-c', script.join('\n'), draft]);
  fs.rmSync(draft, { recursive: true });
  return path.join(UNPACKED, 'promtool');
}
