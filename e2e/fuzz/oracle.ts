// What must hold, whatever the input.
import assert from 'node:assert';
import fs from 'node:fs';
import { LifeboatError } from '#shared/errors.ts';
import { sha256 } from '../../electron/engine/hash.ts';

export const ACCEPTED = 'accepted';

export function checkWords(words: string) {
  const stray = /.{0,60}(\bundefined\b|\bNaN\b|\[object |Invalid Date).{0,50}/.exec(words);
  assert(!stray, `a stray ${stray?.[1]} is shown\n${stray?.[0]}`);
}

/** Throws anything but a named error in plain words. */
export function refusalOf(error: unknown): string {
  if (!(error instanceof LifeboatError) || error.code === 'internal') throw error;
  checkWords(error.message);
  return `${error.code}: ${error.message}`;
}

/** Everything under `root`, by a path of one character a byte. It opens up what a case has locked. */
export function* everythingIn(root: string): Generator<{ path: Buffer; stats: fs.Stats }> {
  const path = Buffer.from(root, 'latin1');
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isSymbolicLink() && (stats.mode & 0o700) !== (stats.isFile() ? 0o600 : 0o700))
    fs.chmodSync(path, (stats.mode & ~0o700) | (stats.isFile() ? 0o600 : 0o700));
  if (stats.isDirectory())
    for (const name of fs.readdirSync(path, 'latin1')) yield* everythingIn(`${root}/${name}`);
  yield { path, stats };
}

export function clear(root: string) {
  for (const { path, stats } of everythingIn(root))
    (stats.isDirectory() ? fs.rmdirSync : fs.unlinkSync)(path);
}

/** The hash of each file but drafts. */
export function contentsOf(root: string) {
  const files = [...everythingIn(root)].filter(
    ({ path, stats }) => stats.isFile() && !path.includes('/.lifeboat-'),
  );
  return new Map(
    files.map(({ path }) => [path.toString('latin1', root.length + 1), sha256(fs.readFileSync(path))]),
  );
}

/** No file under `root` holds anything but one of the `genuine` contents. */
export function checkGenuine(root: string, genuine: Set<string>) {
  for (const [path, hash] of contentsOf(root)) assert(genuine.has(hash), `wrong bytes landed\n${path}`);
}

/** Returns a check that nothing in `folder` has been made, removed or changed since, apart from `allowed`. */
export function fence(folder: string, allowed: string[]) {
  const lookAt = (path: string): string[] => {
    const stats = fs.lstatSync(Buffer.from(path, 'latin1'));
    const names = stats.isDirectory() ? fs.readdirSync(Buffer.from(path, 'latin1'), 'latin1') : [];
    return [`${path} ${stats.ctimeMs}`, ...names.flatMap((name) => lookAt(`${path}/${name}`))];
  };
  const look = () => [
    ...['/', '/tmp', '/tmp/fuzz'].flatMap((above) => fs.readdirSync(above)),
    ...fs.readdirSync(folder).flatMap((name) => (allowed.includes(name) ? [] : lookAt(`${folder}/${name}`))),
  ];
  const before = look();
  return () => {
    const after = look();
    const changed = [
      ...after.filter((line) => !before.includes(line)),
      ...before.filter((line) => !after.includes(line)),
    ];
    assert(changed.length === 0, `something outside was changed\n${changed.join('\n')}`);
  };
}
