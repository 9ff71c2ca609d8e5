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

  1. Stop Lifeboat on this computer, so that nothing changes here. Never sync towards this folder.

  2. Fill in what the server lacks. This overwrites nothing, and is safe to run again after a cut:

         rsync -a --ignore-existing current/ SERVER:FOLDER/

     With no rsync, copy what is in current/ with any SFTP program or file manager, and have it
     skip the files that are there.

  3. List what is there and differs. It may be damage, or someone's newer work:

         rsync -rlcn --out-format=%n current/ SERVER:FOLDER/

  4. To replace those too, keeping the server's versions in a folder beside the project:

         rsync -ac --backup --backup-dir=../replaced-by-hand current/ SERVER:FOLDER/

  5. Run step 3 again. It compares contents, so if it lists no file, the server has this copy.

  A copy by hand does not bring back owners, set-id bits or hard links, and cannot tell whether a
  file here has decayed. In a name, ~%3A stands for the byte with hex value 3A, where this disk
  could not hold it.

  Earlier versions are in .lifeboat/history, named by their SHA-256, and edits that someone made
  in current/ are in .lifeboat/set-aside. What a restore overwrote is in .lifeboat/replaced, where
  each listing.json gives the path for each SHA-256. In Lifeboat's source, docs/format.md describes
  all of this, and docs/recover.py extracts any earlier day with nothing but Python.

TO RECOVER WITH LIFEBOAT, which checks every file and can go back to an earlier day

      lifeboat open THIS-FOLDER
      lifeboat history "${name}"
      lifeboat restore "${name}" SERVER:FOLDER      (or a folder on this computer)

  If people have worked on the server since the loss, sort their work from the damage first:

      lifeboat reconcile "${name}" --plan plan.csv
`,
    // Were the disk unplugged just now, a draft beside the README would land on the disk beneath.
    layout.draftReadme,
  );
}
