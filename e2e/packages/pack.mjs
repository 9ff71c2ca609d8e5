// Runs electron-builder as far as the folder that installers are made from: node pack.mjs PLATFORM ELECTRON OUT
import { Arch, build, Platform } from 'electron-builder';
import { configuration } from '../../build/installers/config.mjs';

const [platform, electronDist, output] = process.argv.slice(2);
const config = configuration(platform, process.env);
// The stand-in for Electron is no Windows program, so nothing can be written into it.
const untouched = {
  beforePack: null,
  disableAsarIntegrity: true,
  win: { ...config.win, signAndEditExecutable: false },
};

await build({
  targets: Platform.fromString(platform).createTarget('dir', Arch[process.arch]),
  config: {
    ...config,
    electronDist,
    directories: { ...config.directories, output },
    ...(platform === 'win32' && untouched),
  },
  publish: 'never',
});
