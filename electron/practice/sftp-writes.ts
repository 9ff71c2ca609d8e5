// The requests that change the practice studio's tree. Every path goes through the jail.
import * as fs from 'node:fs';
import { readSettable } from '../engine/remote/sftp/attributes.ts';
import { type Extension, EXTENSIONS, PACKET, type Packet, SftpError } from '../engine/remote/sftp/packets.ts';
import type { Jail } from './jail.ts';

export const OFFERED: Extension[] = ['replace', 'hardLink', 'lsetstat'];

interface Setters<Subject> {
  chown(subject: Subject, uid: number, gid: number): void;
  chmod?(subject: Subject, mode: number): void;
  utimes(subject: Subject, atime: number, mtime: number): void;
}

const BY_PATH: Setters<Buffer> = { chown: fs.chownSync, chmod: fs.chmodSync, utimes: fs.utimesSync };
const ON_LINK: Setters<Buffer> = { chown: fs.lchownSync, utimes: fs.lutimesSync };
const BY_DESCRIPTOR: Setters<number> = { chown: fs.fchownSync, chmod: fs.fchmodSync, utimes: fs.futimesSync };

function setAttributes<Subject>(setters: Setters<Subject>, subject: Subject, request: Packet): void {
  const { size, owners, mode, mtime } = readSettable(request);
  if (size !== undefined || (mode !== undefined && !setters.chmod)) throw new SftpError('unsupported');
  if (owners) setters.chown(subject, ...owners);
  if (mode !== undefined) setters.chmod?.(subject, mode & 0o7777);
  if (mtime !== undefined) setters.utimes(subject, mtime, mtime);
}

export function changeOpenFile(descriptor: number, request: Packet): void {
  if (request.type === PACKET.fsetstat) return setAttributes(BY_DESCRIPTOR, descriptor, request);
  const [offset, data] = [request.uint64(), request.bytes()];
  if (fs.writeSync(descriptor, data, 0, data.length, offset) < data.length) throw new SftpError('failure');
}

/** `subject` is the request's first field. */
export function changeTree(jail: Jail, subject: Buffer, request: Packet): void {
  switch (request.type) {
    case PACKET.setstat:
      return setAttributes(BY_PATH, jail.follow(subject), request);
    case PACKET.remove:
      return fs.unlinkSync(jail.within(subject));
    case PACKET.mkdir:
      return fs.mkdirSync(jail.within(subject), readSettable(request).mode);
    case PACKET.rmdir:
      return fs.rmdirSync(jail.within(subject));
    case PACKET.rename: {
      const [from, to] = [jail.within(subject), jail.within(request.bytes())];
      if (fs.lstatSync(to, { throwIfNoEntry: false })) throw new SftpError('failure', 'That name is taken');
      return fs.renameSync(from, to);
    }
    case PACKET.symlink:
      // In OpenSSH's order. A link may point anywhere, since the jail follows none that leads out.
      return fs.symlinkSync(subject, jail.within(request.bytes()));
    case PACKET.extended:
      return extend(jail, subject.toString(), request);
  }
  throw new SftpError('unsupported');
}

function extend(jail: Jail, name: string, request: Packet): void {
  switch (name) {
    case EXTENSIONS.replace[0]:
      return fs.renameSync(jail.within(request.bytes()), jail.within(request.bytes()));
    case EXTENSIONS.hardLink[0]:
      return fs.linkSync(jail.follow(request.bytes()), jail.within(request.bytes()));
    case EXTENSIONS.lsetstat[0]:
      return setAttributes(ON_LINK, jail.locate(request.bytes()), request);
  }
  throw new SftpError('unsupported');
}
