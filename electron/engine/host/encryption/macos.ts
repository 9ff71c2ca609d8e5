import type { RunProgram } from '../programs.ts';
import { encrypted, type Finding, plain, unknown } from './finding.ts';

const DISKUTIL = '/usr/sbin/diskutil';

/** A string or a boolean of a property list, as text. */
function property(plist: string, key: string): string | undefined {
  const found = new RegExp(`<key>${key}</key>\\s*(?:<(true|false)/>|<string>([^<]*))`).exec(plist);
  return found?.[1] ?? found?.[2];
}

async function apfsVolume(identifier: string, run: RunProgram): Promise<Finding> {
  const { output } = await run([DISKUTIL, 'apfs', 'list', '-plist']);
  // A volume's dictionary holds no other.
  const volume = output.split(/<\/?dict>/).find((part) => property(part, 'DeviceIdentifier') === identifier);
  const converting = volume && property(volume, 'CryptoMigrationOn');
  if (converting === 'false') return encrypted('FileVault');
  return converting === 'true'
    ? plain('FileVault is still converting the disk')
    : unknown('diskutil did not say whether FileVault has finished');
}

export async function fileVaultOn(folder: string, run: RunProgram): Promise<Finding> {
  const mounted = await run(['/bin/df', '-P', folder]);
  const identifier = /^\/dev\/(disk\w+) /m.exec(mounted.output)?.[1];
  if (!identifier) return unknown('it is not on a local disk');
  const { ok, output: facts, complaint } = await run([DISKUTIL, 'info', '-plist', identifier]);
  const type = property(facts, 'FilesystemType');
  if (!ok || !type) return unknown(`diskutil failed: ${complaint}`);

  const fileVault = property(facts, 'FileVault');
  if (type === 'apfs' && fileVault === 'true') return apfsVolume(identifier, run);
  if (property(facts, 'BusProtocol') === 'Disk Image') return unknown('it is in a disk image');
  // With Apple silicon or a T2 chip `Encryption` is always true, but no password guards the key without FileVault.
  if (type === 'apfs')
    return fileVault === 'false' ? plain('FileVault is off') : unknown('diskutil did not mention FileVault');
  return facts.includes('<key>CoreStorage') || property(facts, 'Encryption') === 'true'
    ? unknown('it is a Core Storage volume')
    : plain(`its ${type} volume is not encrypted`);
}
