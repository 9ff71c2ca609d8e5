import { expect, test } from 'vitest';
import { fileVaultOn } from './macos.ts';
import { bitLockerOn } from './windows.ts';

type Facts = Record<string, string | boolean>;

const answer = (output: string | undefined) => ({
  ok: output !== undefined,
  output: output ?? '',
  complaint: 'no',
});
const dict = (facts: Facts) =>
  `<dict>\n${Object.entries(facts)
    .map(
      ([key, value]) =>
        `\t<key>${key}</key>\n\t${typeof value === 'string' ? `<string>${value}</string>` : `<${value}/>`}\n`,
    )
    .join('')}</dict>\n`;

function mac(device: string, facts: Facts | undefined, converting?: boolean) {
  const volumes = [
    dict({ CryptoMigrationOn: false, DeviceIdentifier: 'disk3s1' }),
    converting === undefined ? '' : dict({ CryptoMigrationOn: converting, DeviceIdentifier: 'disk3s5' }),
  ];
  const outputs: Record<string, string | undefined> = {
    '/bin/df -P /Users/ann/film': `Filesystem 512-blocks Used Available Capacity  Mounted on\n${device}  965 400 565    42%    /System/Volumes/Data\n`,
    '/usr/sbin/diskutil info -plist disk3s5': facts && dict(facts),
    '/usr/sbin/diskutil apfs list -plist': `<dict><key>Volumes</key><array>${volumes.join('')}</array></dict>`,
  };
  return fileVaultOn('/Users/ann/film', async (command) => answer(outputs[command.join(' ')]));
}

const apfs = { Encryption: true, EncryptionThisVolumeProper: true, FilesystemType: 'apfs' };

test.each<[string, Facts | undefined, boolean | undefined, string]>([
  ['FileVault', { ...apfs, FileVault: true }, false, 'encrypted'],
  ['FileVault half done', { ...apfs, FileVault: true }, true, 'plain'],
  ['FileVault whose progress is not listed', { ...apfs, FileVault: true }, undefined, 'unknown'],
  ['the chip’s encryption, with no password', { ...apfs, FileVault: false }, false, 'plain'],
  ['no word of FileVault', apfs, false, 'unknown'],
  ['a disk image', { ...apfs, FileVault: false, BusProtocol: 'Disk Image' }, false, 'unknown'],
  ['exFAT', { FilesystemType: 'exfat' }, undefined, 'plain'],
  ['Core Storage', { CoreStorageLVGUUID: '1A', FilesystemType: 'hfs' }, undefined, 'unknown'],
  ['diskutil failing', undefined, false, 'unknown'],
])('macOS: %s', async (_, facts, converting, expected) => {
  expect((await mac('/dev/disk3s5', facts, converting)).encryption).toBe(expected);
});

test('a share is unknown on both systems, whatever the local disk is', async () => {
  expect((await mac('//ann@nas/film', { ...apfs, FileVault: true }, false)).encryption).toBe('unknown');
  expect((await bitLockerOn('\\\\nas\\film', async () => answer('1\r\n'))).encryption).toBe('unknown');
});

test.each([
  ['1\r\n', 'encrypted'],
  ...['2', '3', '4', '5', '8'].map((state) => [`${state}\r\n`, 'plain']),
  ...['0\r\n', '6\r\n', '11\r\n', '', undefined].map((output) => [output, 'unknown']),
])('BitLocker state %j is %s', async (output, expected) => {
  const finding = await bitLockerOn("D:\\Ann's $film", async (_, options) =>
    answer(options?.env?.LIFEBOAT_DRIVE === 'D:\\' ? output : undefined),
  );
  expect(finding.encryption).toBe(expected);
});
