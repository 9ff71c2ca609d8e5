import { type ConfigFile, type Directive, expandTilde } from '../config-file.ts';
import { matchesList } from '../patterns.ts';
import { canonicalisation, settleName } from './canonical.ts';
import { readIncluded } from './include.ts';
import { asksForFinalPass, judgeMatch } from './match.ts';
import type { Query } from './query.ts';
import { expandPath } from './tokens.ts';
import { sshIsAtLeast } from './version.ts';

function includePatterns(line: Directive, query: Query): string[] {
  const hasTokens = /%|\$\{/.test(line.values.join()) && sshIsAtLeast(9, 9);
  return line.values.map((value) =>
    hasTokens ? expandPath(line, value, query.facts()) : expandTilde(value),
  );
}

/** Nothing applies in a file that is included from a block that does not. */
async function walk(file: ConfigFile, mayApply: boolean, query: Query): Promise<void> {
  let applies = mayApply;
  for (const line of file.directives) {
    if (line.keyword === 'host') {
      applies = mayApply && matchesList(line.values, query.settledName ?? query.target.host);
    } else if (line.keyword === 'match') {
      query.wantsFinalPass ||= asksForFinalPass(line);
      applies = mayApply && (await judgeMatch(line, query));
    } else if (line.keyword === 'include') {
      for (const inner of readIncluded(file, line, includePatterns(line, query)))
        await walk(inner, applies, query);
    } else if (applies) {
      query.chosen.add(line);
    }
  }
}

/** Picks the lines that apply, in OpenSSH's one or two passes. */
export async function chooseLines(files: ConfigFile[], query: Query): Promise<void> {
  for (const file of files) await walk(file, true, query);
  query.settledName = await settleName(query);
  if (!query.wantsFinalPass && canonicalisation(query.chosen) === 'no') return;
  for (const file of files) await walk(file, true, query);
}
