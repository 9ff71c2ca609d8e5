// Finds what is missing only because someone moved it. Pure.
import { isFile, type Located } from '../../tree/entry.ts';
import { type BytePath, join, nameOf, parentOf, ROOT } from '../../tree/names.ts';
import { baseOf, type Case, contentOf, isInHistory, sameContent } from './case.ts';

const hasBytes = (item: Located | undefined): item is Located => isFile(item) && item.entry.size > 0;

/** Neither in the mirror nor put there by the old backup, which brings files back under the names they once had. */
function isAtNewPath(item: Case): boolean {
  return !item.mirror && !isInHistory(item) && !sameContent(baseOf(item)?.entry, item.server?.entry);
}

/**
 * Sets `related` on each missing path whose content stands at a new one. Empty files, links and empty folders are
 * too much alike to be told by content, so they count as moved only along with a folder that files have left.
 */
export function traceMoves(cases: Case[], onServer: (path: BytePath) => Located | undefined): void {
  const arrivals = new Map<string, BytePath>();
  const newPaths = new Set<BytePath>();
  for (const { path, server } of cases.filter(isAtNewPath)) {
    newPaths.add(path);
    if (!hasBytes(server)) continue;
    const content = contentOf(server.entry);
    if (content) arrivals.set(content, path).set(`${content}/${nameOf(path)}`, path);
  }

  const missing = cases.filter(({ server, obstacle }) => !server && !obstacle);
  const folderMoves = new Map<BytePath, BytePath>();
  for (const item of missing.filter(({ mirror }) => hasBytes(mirror))) {
    const content = contentOf(item.mirror?.entry) ?? '';
    item.related = arrivals.get(`${content}/${nameOf(item.path)}`) ?? arrivals.get(content);
    for (let from = item.path, to = item.related; from && to && nameOf(from) === nameOf(to);) {
      [from, to] = [parentOf(from), parentOf(to)];
      folderMoves.set(from, to);
    }
  }

  for (const item of folderMoves.size > 0 ? missing.filter(({ mirror }) => !hasBytes(mirror)) : []) {
    const entry = item.mirror?.entry;
    for (let folder = item.path; folder !== ROOT && item.related === undefined;) {
      folder = parentOf(folder);
      const moved = folderMoves.get(folder);
      if (moved === undefined) continue;
      const to = join(moved, item.path.slice(folder.length).replace(/^\//, ''));
      const found = onServer(to)?.entry;
      const isThere =
        entry?.kind === 'folder' ? found?.kind === 'folder' : newPaths.has(to) && sameContent(entry, found);
      if (isThere) item.related = to;
    }
  }
}
