import crypto from 'node:crypto';
import fs from 'node:fs';

// Paths are latin1 text in this file: one character a byte, so that names need not be UTF-8.
const bytes = (path: string) => Buffer.from(path, 'latin1');
const scratch = Buffer.alloc(1 << 20);

function digest(file: Buffer) {
  const hash = crypto.createHash('sha256');
  const descriptor = fs.openSync(file, 'r');
  for (let read; (read = fs.readSync(descriptor, scratch)) > 0;) hash.update(scratch.subarray(0, read));
  fs.closeSync(descriptor);
  return hash.digest('hex');
}

/** What a copy must keep of one entry. Sockets, pipes and devices are never copied, so they count as absent. */
function describe(path: string): Record<string, string> | undefined {
  const stats = fs.lstatSync(bytes(path), { bigint: true, throwIfNoEntry: false });
  if (!stats) return undefined;
  const mode = (stats.mode & 0o777n).toString(8);
  if (stats.isDirectory()) return { kind: 'folder', mode };
  if (stats.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(bytes(path), 'latin1') };
  if (!stats.isFile()) return undefined;
  const time = String(Math.floor(Number(stats.mtimeNs / 1000n) / 1e6));
  return { kind: 'file', content: digest(bytes(path)), mode, time };
}

/**
 * One line, such as `a/b: content`, for each way in which `copy` differs from `source`: names, kinds,
 * content, link targets, permission bits, and the times of files in whole seconds (all that SFTP carries).
 */
export function differences(source: string, copy: string, { times = true, modes = true } = {}) {
  const roots = [source, copy].map((root) => Buffer.from(root).toString('latin1'));
  const compared: Record<string, boolean> = { content: true, target: true, mode: modes, time: times };
  const found: string[] = [];

  function compareFolder(folder: string) {
    const names = roots.flatMap((root) => fs.readdirSync(bytes(`${root}/${folder}`), 'latin1'));
    for (const name of [...new Set(names)].sort()) {
      const path = folder + name;
      const report = (what: string) => found.push(`${bytes(path).toString()}: ${what}`);
      const [expected, actual] = roots.map((root) => describe(`${root}/${path}`));
      if (!expected && !actual) continue;
      if (!actual) report('missing');
      else if (!expected) report('extra');
      else if (expected.kind !== actual.kind) report('kind');
      else {
        for (const key in expected) if (compared[key] && expected[key] !== actual[key]) report(key);
        if (expected.kind === 'folder') compareFolder(`${path}/`);
      }
    }
  }

  compareFolder('');
  return found;
}
