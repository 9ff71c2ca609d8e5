// Linux describes its devices in /proc and /sys, to any user, so no program has to be started.
import { disk } from '../../disk/disk.ts';
import { diskPath, listIfPresent, withFile } from '../../disk/files.ts';
import { type BytePath, display, join, nameOf, parentOf } from '../../tree/names.ts';
import type { RunProgram } from '../programs.ts';
import { encrypted, type Finding, plain, unknown, weakest } from './finding.ts';

/** cryptsetup gives its VERITY, INTEGRITY and SUBDEV mappings the same prefix, and those hide nothing. */
const CIPHER_MAPPING = /^CRYPT-(LUKS[12]|PLAIN|TCRYPT|BITLK|FVAULT2|LOOPAES)-/;
/** Only root can read any other mapping's table, and VeraCrypt's, for one, is a cipher. */
const TRANSPARENT_MAPPING = /^(LVM-|mpath-|part\d+-|DMRAID-|CRYPT-(VERITY|INTEGRITY)-)/;
const STORED_ELSEWHERE = /^(nbd|rbd|zd|zram|ram|ublkb)\d/;
const CIPHER_FILE_SYSTEM = /^(ecryptfs|fuse\.(gocryptfs|cryfs|encfs|securefs))$/;

interface Mount {
  /** `major:minor`, where major 0 is no block device. */
  device: string;
  type: string;
  source: BytePath;
}

/** These files state no size. Empty if there is none. */
function readText(path: BytePath): string {
  if (!disk.lstat(path)) return '';
  return withFile(path, 'read', (file) => {
    let text = '';
    for (;;) {
      const piece = disk.read(file, Buffer.allocUnsafe(1 << 16), text.length);
      if (piece.length === 0) return text.trimEnd();
      text += piece.toString('latin1');
    }
  });
}

const unescaped = (field: string): BytePath =>
  field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8))) as BytePath;

/** By the kernel's own number for it: paths mislead where one mount covers another. */
function mountNumberOf(path: BytePath): string | undefined {
  const facts = withFile(path, 'read', ({ descriptor }) =>
    readText(diskPath(`/proc/self/fdinfo/${descriptor}`)),
  );
  return /^mnt_id:\s*(\d+)$/m.exec(facts)?.[1];
}

export class LinuxDevices {
  /** `root` holds proc, sys and dev. */
  constructor(
    private readonly run: RunProgram,
    private readonly root = '',
  ) {}

  /** `path` has no links in it. */
  async beneath(path: BytePath): Promise<Finding> {
    const mount = this.mountOf(path);
    if (!mount) return unknown('its mount is not listed');
    const { device, type, source } = mount;
    if (CIPHER_FILE_SYSTEM.test(type)) return encrypted(type.replace('fuse.', ''));
    if (type === 'btrfs') return this.all(this.btrfsMembers(source));
    if (type === 'zfs') return this.dataset(source);
    if (device.startsWith('0:') || type === 'bcachefs') return unknown(`it is a ${type} file system`);
    return this.device(this.at(`/sys/dev/block/${device}`));
  }

  private at(path: string): BytePath {
    return `${diskPath(this.root)}${path}` as BytePath;
  }

  private mountOf(path: BytePath): Mount | undefined {
    const number = mountNumberOf(path);
    const fields = readText(this.at('/proc/self/mountinfo'))
      .split('\n')
      .map((line) => line.split(' '))
      .find(([first]) => first === number);
    if (!fields) return undefined;
    const [type = '', source = ''] = fields.slice(fields.indexOf('-', 6) + 1);
    return { device: fields[2] ?? '', type, source: unescaped(source) };
  }

  /** The mount names only one of them. */
  private btrfsMembers(source: BytePath): BytePath[] {
    const member = nameOf(disk.realpath(this.at(source)));
    const systems = this.at('/sys/fs/btrfs');
    const devices = listIfPresent(systems)
      .map((id) => join(systems, `${id}/devices`))
      .find((folder) => disk.lstat(join(folder, member)));
    return devices ? disk.list(devices).map((name) => join(devices, name)) : [];
  }

  private async dataset(name: BytePath): Promise<Finding> {
    const { ok, output } = await this.run(['zfs', 'get', '-H', '-o', 'value', 'encryption', display(name)]);
    return ok && output.startsWith('aes-')
      ? encrypted('ZFS encryption')
      : unknown('ZFS reports no encryption of its own, and its pool was not examined');
  }

  private async all(links: BytePath[]): Promise<Finding> {
    return weakest(await Promise.all(links.map((link) => this.device(link))));
  }

  private async device(link: BytePath): Promise<Finding> {
    const folder = disk.realpath(link);
    const name = nameOf(folder);
    if (disk.lstat(join(folder, 'partition'))) return this.device(parentOf(folder));
    const backing = readText(join(folder, 'loop/backing_file'));
    if (backing) return this.beneath(backing as BytePath);

    const lower = listIfPresent(join(folder, 'slaves')).map((slave) => join(folder, `slaves/${slave}`));
    const mapping = readText(join(folder, 'dm/uuid'));
    const cipher = CIPHER_MAPPING.exec(mapping)?.[1];
    if (cipher) {
      // cryptsetup puts this helper beneath a volume while it encrypts, decrypts or rekeys it.
      const converting = lower.some((slave) =>
        /^CRYPT-SUBDEV-.*-overlay$/.test(readText(join(slave, 'dm/uuid'))),
      );
      if (converting) return unknown('LUKS is converting the disk');
      return encrypted(cipher.startsWith('LUKS') ? 'LUKS' : 'dm-crypt');
    }
    if (lower.length === 0) {
      return STORED_ELSEWHERE.test(name)
        ? unknown(`${name} keeps its data elsewhere`)
        : plain(`there is no LUKS between it and ${name}`);
    }
    const below = await this.all(lower);
    const isOpaque = disk.lstat(join(folder, 'dm')) && !TRANSPARENT_MAPPING.test(mapping);
    return isOpaque && below.encryption === 'plain'
      ? unknown(`${name} is a mapping of an unknown kind`)
      : below;
  }
}
