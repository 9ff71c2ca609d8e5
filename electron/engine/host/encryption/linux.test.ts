// A made-up /proc and /sys, laid out as the kernel's are. The folder that is asked about is real.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diskPath } from '../../disk/files.ts';
import { LinuxDevices } from './linux.ts';

type Device = { name: string; uuid?: string; on?: Device[]; partOf?: Device; backing?: string };

const part = (name: string): Device => ({ name: `${name}1`, partOf: { name } });
const mapping = (name: string, uuid: string, ...on: Device[]): Device => ({ name, uuid, on });
const luks = (name: string, on: Device) => mapping(name, 'CRYPT-LUKS2-5d1c0f7a-vault', on);
const lvm = (...on: Device[]) => mapping('dm-9', 'LVM-q8Zt3x', ...on);
const raid = (...on: Device[]): Device => ({ name: 'md0', on });

function mountNumber(folder: string) {
  const descriptor = fs.openSync(folder, 'r');
  const facts = fs.readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8');
  fs.closeSync(descriptor);
  return /mnt_id:\s*(\d+)/.exec(facts)?.[1];
}

function machine() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-sys-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const place = (at: string) => {
    fs.mkdirSync(path.dirname(path.join(root, at)), { recursive: true });
    return path.join(root, at);
  };
  const write = (at: string, text: string) => fs.writeFileSync(place(at), `${text}\n`);
  const link = (at: string, to: string) => fs.symlinkSync(path.join(root, to), place(at));
  function add({ name, uuid, on = [], partOf, backing }: Device): string {
    const folder = `${partOf ? add(partOf) : 'sys/devices/block'}/${name}`;
    write(`${folder}/${partOf ? 'partition' : 'size'}`, '1');
    write(`dev/${name}`, '');
    if (uuid !== undefined) write(`${folder}/dm/uuid`, uuid);
    if (backing) write(`${folder}/loop/backing_file`, backing);
    for (const lower of on) link(`${folder}/slaves/${lower.name}`, add(lower));
    return folder;
  }
  async function ask(device: string, type: string, source: string, { zfs = '', more = '' } = {}) {
    const line = `${mountNumber(root)} 1 ${device} / /my\\040disk rw shared:1 master:2 - ${type} ${source} rw`;
    // More than one read's worth, as on a machine with many containers.
    const others = '99999 1 0:5 / /run rw - tmpfs tmpfs rw\n'.repeat(2000);
    write('proc/self/mountinfo', `${others}${more}${line}`);
    const run = async () => ({ ok: zfs !== '', output: zfs, complaint: '' });
    return (await new LinuxDevices(run, root).beneath(diskPath(root))).encryption;
  }
  return { add, link, ask };
}

test.each<[string, Device, string]>([
  ['a partition', part('sda'), 'plain'],
  ['LUKS', luks('dm-0', part('sda')), 'encrypted'],
  ['LVM on LUKS', lvm(luks('dm-0', part('sda'))), 'encrypted'],
  ['LUKS on LVM', luks('dm-0', lvm(part('sda'))), 'encrypted'],
  ['LVM alone', lvm(part('sda')), 'plain'],
  ['LVM grown onto a plain disk', lvm(luks('dm-0', part('sda')), part('sdb')), 'plain'],
  ['RAID of LUKS', raid(luks('dm-0', part('sda')), luks('dm-1', part('sdb'))), 'encrypted'],
  ['RAID with one plain member', raid(luks('dm-0', part('sda')), part('sdb')), 'plain'],
  ['a partition of RAID of LUKS', { name: 'md0p1', partOf: raid(luks('dm-0', part('sda'))) }, 'encrypted'],
  ['dm-integrity', mapping('dm-0', 'CRYPT-INTEGRITY-data', part('sda')), 'plain'],
  [
    'LUKS with integrity',
    luks('dm-1', mapping('dm-0', 'CRYPT-SUBDEV-5d-vault_dif', part('sda'))),
    'encrypted',
  ],
  [
    'LUKS half converted',
    luks('dm-1', mapping('dm-0', 'CRYPT-SUBDEV-5d-vault-overlay', part('sda'))),
    'unknown',
  ],
  ['a mapping with no UUID', mapping('dm-0', '', part('sda')), 'unknown'],
  ['a network block device', { name: 'nbd0' }, 'unknown'],
])('%s', async (_, device, expected) => {
  const { add, link, ask } = machine();
  link('sys/dev/block/253:7', add(device));
  expect(await ask('253:7', 'ext4', '/dev/root')).toBe(expected);
});

test.each<[Device, string]>([
  [luks('dm-1', part('sdb')), 'encrypted'],
  [part('sdb'), 'plain'],
])('btrfs is as safe as the member that its mount does not name', async (second, expected) => {
  const { add, link, ask } = machine();
  link('sys/fs/btrfs/0a/devices/sdc1', add(part('sdc')));
  for (const member of [luks('dm-0', part('sda')), second])
    link(`sys/fs/btrfs/7f/devices/${member.name}`, add(member));
  link('dev/mapper/my vault', 'dev/dm-0');
  expect(await ask('0:31', 'btrfs', '/dev/mapper/my\\040vault')).toBe(expected);
});

test('an image is as safe as the disk that holds its file', async () => {
  const { add, link, ask } = machine();
  link('sys/dev/block/7:0', add({ name: 'loop0', backing: '/proc/version' }));
  link('sys/dev/block/253:0', add(luks('dm-0', part('sda'))));
  const more = `${mountNumber('/proc')} 1 253:0 / /proc rw - ext4 /dev/dm-0 rw\n`;
  expect(await ask('7:0', 'ext4', '/dev/loop0', { more })).toBe('encrypted');
});

test.each([
  ['nfs4', '', 'unknown'],
  ['overlay', '', 'unknown'],
  ['ecryptfs', '', 'encrypted'],
  ['fuse.gocryptfs', '', 'encrypted'],
  ['zfs', 'aes-256-gcm\n', 'encrypted'],
  ['zfs', 'off\n', 'unknown'],
  ['zfs', '', 'unknown'],
])('%s %s has no block device', async (type, zfs, expected) => {
  expect(await machine().ask('0:44', type, 'tank/film', { zfs })).toBe(expected);
});
