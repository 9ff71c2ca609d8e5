// What can be made to go wrong at the practice studio. Each is kept in the studio's folder, so it outlasts a restart.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';

/** About half of the film: well past the guard's limit, and uneven enough to make a map worth reading. */
const WIPED = [
  'sequences/sq020_storm',
  'sequences/sq030_rescue',
  'assets/characters',
  'assets/props/lantern',
];
const DAMAGED_BYTES = 16;

export class Disasters {
  private readonly aside: string;
  private readonly outage: string;

  constructor(studio: string) {
    this.aside = join(studio, 'wiped');
    this.outage = join(studio, 'outage');
  }

  get wipedAt(): string | null {
    return fs.statSync(this.aside, { throwIfNoEntry: false })?.mtime.toISOString() ?? null;
  }

  get offline(): boolean {
    return fs.existsSync(this.outage);
  }

  wipe(tree: string): void {
    moveWiped(tree, this.aside);
  }

  putBack(tree: string): void {
    moveWiped(this.aside, tree);
    fs.rmSync(this.aside, { recursive: true, force: true });
  }

  /** Notes the mirror's stale limit, which the drill is about to shorten. */
  goOffline(staleAfterSeconds: number): void {
    if (!this.offline) fs.writeFileSync(this.outage, `${staleAfterSeconds}\n`);
  }

  get usualStaleLimit(): number | undefined {
    return (this.offline && Number(fs.readFileSync(this.outage, 'utf8'))) || undefined;
  }

  comeOnline(): void {
    fs.rmSync(this.outage, { force: true });
  }
}

function moveWiped(from: string, to: string): void {
  for (const path of WIPED) {
    // The tree is there to be played with, so any folder may be gone, or back already.
    if (!fs.existsSync(join(from, path)) || fs.existsSync(join(to, path))) continue;
    fs.mkdirSync(dirname(join(to, path)), { recursive: true });
    fs.renameSync(join(from, path), join(to, path));
  }
}

/** Zeroes a few bytes of one file and puts its date back, as a failing disk would leave it. Returns its path. */
export function damageOneFile(current: string): string {
  const paths = fs.existsSync(current) ? fs.readdirSync(current, { recursive: true, encoding: 'utf8' }) : [];
  const victim = paths.sort().find((path) => {
    const stats = path.endsWith('.anim') ? fs.lstatSync(join(current, path)) : undefined;
    return stats?.isFile() && stats.size >= DAMAGED_BYTES;
  });
  if (!victim)
    throw new LifeboatError('not-found', 'The practice copy has no file to damage; sync it first.');
  const file = join(current, victim);
  const { mode, atime, mtime } = fs.statSync(file);
  fs.chmodSync(file, 0o600);
  fs.writeFileSync(file, Buffer.alloc(DAMAGED_BYTES), { flag: 'r+' });
  fs.chmodSync(file, mode);
  fs.utimesSync(file, atime, mtime);
  return victim.replaceAll('\\', '/');
}
