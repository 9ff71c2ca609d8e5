import type { Duplex } from 'node:stream';
import { deflateSync } from 'node:zlib';
import { sha256 } from '../../hash.ts';
import { waitFor } from '../waits.ts';
import source from './helper.py?raw';
import { Inbox } from './inbox.ts';

/** The program that only reads. */
export const HELPER = source;

/** From the program that was sent, which shows that this key may run any. */
const BEGUN = 'LIFEBOAT BEGUN';
/** From a forced command that stands in for it. */
const READY = 'LIFEBOAT READY';
const SEND = 'LIFEBOAT SEND';
/**
 * To an SFTP server that a forced command started instead, this is an oversized packet, and it leaves. It also
 * answers a start-up file that reads a line, so the server may get all of it, its end, or none.
 */
const GREETING = 'LIFEBOAT\n';
const MAX_BANNER_BYTES = 1 << 20;

/**
 * Runs the cached helper if its digest is right, and otherwise asks for it. It holds no quote, backslash,
 * exclamation mark or line break inside its single quotes, so sh, csh and fish all read it alike.
 */
export const bootstrap = (program: string): string =>
  `python3 -I -S -c '${[
    'import sys,os,zlib,hashlib',
    'i=sys.stdin.buffer',
    `d="${sha256(program).slice(0, 32)}"`,
    'p=(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))+"/lifeboat/"+d',
    's=open(p,"rb").read() if os.access(p,4) else b""',
    'k=hashlib.sha256(s).hexdigest()[:32]==d',
    'k or os.write(1,b"LIFEBOAT "+b"SEND")',
    's=s if k else zlib.decompress(i.read(next(int(l) for l in i if b"0"<l<b":")))',
    'exec(s,{"__name__":"__main__","UNCACHED":None if k else (p,s)})',
  ].join(';')}'`;

export interface Launched {
  inbox: Inbox;
  isConfined: boolean;
}

async function handshake(stream: Duplex, program: string): Promise<Launched | undefined> {
  const inbox = new Inbox(stream);
  stream.write(GREETING);
  let marker = await inbox.skipThrough([BEGUN, READY, SEND], MAX_BANNER_BYTES);
  if (marker === SEND) {
    const packed = deflateSync(program, { level: 9 });
    stream.write(Buffer.concat([Buffer.from(`${packed.length}\n`), packed]));
    marker = await inbox.skipThrough([BEGUN, READY], MAX_BANNER_BYTES);
  }
  return marker === undefined ? undefined : { inbox, isConfined: marker === READY };
}

/** Brings up the helper on a channel that runs its `bootstrap`. Undefined if the server cannot run it. */
export function launch(stream: Duplex, program = HELPER): Promise<Launched | undefined> {
  return waitFor('helper', handshake(stream, program));
}
