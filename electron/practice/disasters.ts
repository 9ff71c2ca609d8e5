// What can be made to go wrong at the practice studio. Each is kept in the studio's folder, so it outlasts a restart.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Rehearsals } from '#shared/api/mirror.ts';
import { LifeboatError } from '#shared/errors.ts';
import { restoreBadly, workAWeek } from './bad-restore.ts';
import { filmFolder } from './places.ts';

/** About half of the film: well past the guard's limit, and uneven enough to make a map worth reading. */
const WIPED = [
  'sequences/sq020_storm',
  'sequences/sq030_rescue',
  'assets/characters',
  'assets/props/lantern',
];
const DAMAGED_BYTES = 16;

const dateOf = (path: string): string | null =>
  fs.statSync(path, { throwIfNoEntry: false })?.mtime.toISOString() ?? null;

export class Disasters {
  private readonly tree: string;
  private readonly aside: string;
  private readonly outage: string;
  private readonly restored: string;
  private readonly worked: string;

  constructor(studio: string) {
    this.tree = filmFolder(studio);
    this.aside = join(studio, 'wiped');
    this.outage = join(studio, 'outage');
    this.restored = join(studio, 'badly_restored');
    this.worked = join(studio, 'week_worked');
  }

  /** A recovery ends the wipe too, and leaves what was moved aside where it is. */
  get wipedAt(): string | null {
    return WIPED.every((path) => fs.existsSync(join(this.tree, path))) ? null : dateOf(this.aside);
  }

  get badRestore(): Rehearsals['badRestore'] {
    const at = dateOf(this.restored);
    return at === null ? null : { at, worked: fs.existsSync(this.worked) };
  }

  get offline(): boolean {
    return fs.existsSync(this.outage);
  }

  wipe(): void {
    if (!this.wipedAt) fs.rmSync(this.aside, { recursive: true, force: true });
    fs.rmSync(this.restored, { force: true });
    moveWiped(this.tree, this.aside);
  }

  putBack(): void {
    moveWiped(this.aside, this.tree);
    fs.rmSync(this.aside, { recursive: true, force: true });
  }

  restoreBadly(): void {
    this.putBack();
    restoreBadly(this.tree);
    fs.rmSync(this.worked, { force: true });
    fs.writeFileSync(this.restored, '');
  }

  workAWeek(): void {
    workAWeek(this.tree);
    fs.writeFileSync(this.worked, '');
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
