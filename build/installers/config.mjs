// electron-builder's configuration. Who publishes Lifeboat, and where, comes from the build's environment.
import path from 'node:path';
import { Arch } from 'electron-builder';
import { ROOT } from '../steps.mjs';
import { extendMsi } from './msi.mjs';

const HERE = 'build/installers';

/**
 * Node-API libraries that npm installs for one kind of machine would be missing from a package for another.
 * @param {import('electron-builder').AfterPackContext} context
 */
function refuseOtherMachines({ electronPlatformName, arch }) {
  const [wanted, here] = [`${electronPlatformName}-${Arch[arch]}`, `${process.platform}-${process.arch}`];
  if (wanted !== here) throw new Error(`A package for ${wanted} must be built on ${wanted}, not on ${here}.`);
}

/** @param {string | undefined} url */
function feedAt(url) {
  // Left undefined, electron-builder would guess a feed from the git remote.
  if (!url) return null;
  if (!URL.canParse(url) || new URL(url).protocol !== 'https:')
    throw new Error('LIFEBOAT_UPDATE_URL must be an https:// address.');
  return { provider: /** @type {const} */ ('generic'), url };
}

/**
 * @param {NodeJS.Platform} platform
 * @param {NodeJS.ProcessEnv} env
 * @returns {import('electron-builder').Configuration}
 */
export function configuration(platform, env) {
  const { LIFEBOAT_PUBLISHER: publisher, LIFEBOAT_HOMEPAGE: homepage } = env;
  if (platform === 'linux' && !(publisher && homepage))
    throw new Error('A deb must name its maker: set LIFEBOAT_PUBLISHER and LIFEBOAT_HOMEPAGE.');
  const publish = feedAt(env.LIFEBOAT_UPDATE_URL);
  // Windows and macOS tell a true update from a false one by the installed app's signature.
  const forceCodeSigning = publish !== null;
  const posixLauncher = [{ from: `${HERE}/bin/lifeboat`, to: 'bin/lifeboat' }];

  return {
    appId: 'app.lifeboat.desktop',
    directories: { output: 'release', buildResources: HERE },
    artifactName: 'Lifeboat-${version}-${arch}.${ext}',
    icon: 'build/icons/icon.png',
    extraMetadata: {
      desktopName: 'lifeboat-desktop.desktop',
      ...(publisher && { author: { name: publisher } }),
      ...(homepage && { homepage }),
    },
    publish,
    beforePack: refuseOtherMachines,

    npmRebuild: false,
    allowMissingDependencies: false,
    files: [
      'dist/**',
      'LICENSE',
      // Made by Node's V8, which is not Electron's.
      '!dist/node/*.bytecode',
      // ssh2's optional parts are built for one Node, and the rest is only for compiling.
      '!**/node_modules/{cpu-features,buildcheck,nan,node-addon-api}{,/**}',
      '!**/node_modules/ssh2/lib/protocol/crypto/{build,src}{,/**}',
      '!**/node_modules/@photostructure/sqlite/src{,/**}',
      '!**/node_modules/@photostructure/sqlite/prebuilds/!(${platform}-${arch}){,/**}',
    ],
    // The service and the command line run from real files. Unpacking pagent.exe alone would not do:
    // ssh2 spawns it from beside its own code, and `spawn` cannot see into an archive.
    asarUnpack: ['package.json', 'dist/node/**', 'dist/renderer/**', 'node_modules/**'],

    electronFuses: {
      // The command line, and ssh's calls back to Lifeboat, run this binary as Node.
      runAsNode: true,
      // On Windows ssh can pass that binary no script, so NODE_OPTIONS preloads one.
      enableNodeOptionsEnvironmentVariable: platform === 'win32',
      enableNodeCliInspectArguments: false,
      onlyLoadAppFromAsar: true,
      enableEmbeddedAsarIntegrityValidation: true,
      grantFileProtocolExtraPrivileges: false,
      // There are no cookies, and this would ask for the keychain.
      enableCookieEncryption: false,
      // Setting fuses breaks the signature without which Apple silicon runs nothing.
      resetAdHocDarwinSignature: true,
    },

    win: {
      target: ['nsis', 'msi'],
      forceCodeSigning,
      extraResources: [{ from: `${HERE}/bin/lifeboat.cmd`, to: 'bin/lifeboat.cmd' }],
    },
    nsis: { perMachine: true, oneClick: true, include: `${HERE}/installer.nsh` },
    // Windows knows a later MSI as an upgrade by this code, so it must never change.
    msi: { perMachine: true, runAfterFinish: false, upgradeCode: '60F1FF75-C11E-4B8B-A48C-F368D43CE89D' },
    msiProjectCreated: extendMsi,

    mac: {
      // Updates come as the zip.
      target: ['dmg', 'pkg', 'zip'],
      category: 'public.app-category.utilities',
      // macOS shows this when it asks whether Lifeboat may reach a server on the same network.
      extendInfo: { NSLocalNetworkUsageDescription: 'Lifeboat copies from your servers over SSH.' },
      forceCodeSigning,
      extraResources: posixLauncher,
    },
    // The link on the PATH leads to /Applications, so the app may go nowhere else.
    pkg: { scripts: 'pkg-scripts', isRelocatable: false, allowAnywhere: false, allowCurrentUserHome: false },

    linux: {
      target: ['deb', 'AppImage'],
      executableName: 'lifeboat-desktop',
      syncDesktopName: true,
      category: 'Utility',
      maintainer: publisher,
      extraResources: posixLauncher,
    },
    deb: {
      // fpm takes extra files here, so dpkg owns the command and removes it.
      fpm: [
        '--depends=libgbm1',
        '--depends=libasound2t64 | libasound2',
        `${path.join(ROOT, HERE, 'bin/lifeboat-deb')}=/usr/bin/lifeboat`,
      ],
      recommends: ['openssh-client'],
    },
    appImage: {
      // An update keeps a name with no version in it, which the login entry points to.
      artifactName: 'Lifeboat-${arch}.${ext}',
      // The default is --no-sandbox.
      executableArgs: [],
    },
  };
}
