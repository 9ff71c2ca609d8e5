import { writeAtomically } from '../disk/files.ts';
import type { Mirror } from './mirror.ts';

/** For someone who finds this folder and has never heard of Lifeboat. */
export function writeReadme(
  { name, layout, settings }: Pick<Mirror, 'name' | 'layout' | 'settings'>,
  asOf: string,
): void {
  writeAtomically(
    layout.readme,
    `This is "${name}", a Lifeboat mirror: a copy of a project, kept in case the original is lost.

Copied from:  ${settings.source}
As of:        ${asOf}
Left out:     ${settings.excludes.join('  ') || 'nothing was excluded'}

The project is in current/, as ordinary files. Copy them out rather than working on them here.

TO RECOVER BY HAND

  First stop Lifeboat, or unplug the network, so that nothing changes here. Then copy everything
  in current/ to where it is needed. This fills in what a server lacks and overwrites nothing:

      rsync -a --ignore-existing current/ SERVER:FOLDER/

  In a name, ~%3A stands for the byte with hex value 3A, where this disk could not hold it.
  Earlier versions are in .lifeboat/history, named by their SHA-256, and edits that someone made
  in current/ are in .lifeboat/set-aside.

TO RECOVER WITH LIFEBOAT, which checks every file and can go back to an earlier day

      lifeboat open THIS-FOLDER
      lifeboat history "${name}"
      lifeboat restore "${name}" NEW-FOLDER
`,
    // Were the disk unplugged just now, a draft beside the README would land on the disk beneath.
    layout.draftReadme,
  );
}
