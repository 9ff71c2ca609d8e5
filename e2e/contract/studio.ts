// The days of a small studio, with one of every kind of thing that a mirror stores.
import { execFileSync } from 'node:child_process';
import { curves, dice, write } from '../rig/trees.ts';

let date = 1_700_000_000;

/** Runs `script` in the tree, and gives all that it touched a date of its own, long past. */
export function work(tree: string, script: string) {
  const redate = `find . -newermt @1730000000 -exec touch -h -d @${(date += 86_400)}.123456 {} +`;
  execFileSync('bash', ['-ec', `umask 022\n${script}\n${redate}`], { cwd: tree });
}

export function firstDay(tree: string) {
  write(tree, 'shots/hero.scn', curves(dice('hero'), 420));
  write(tree, 'render.log', `${'frame done\n'.repeat(100_000)}finished\n`);
  work(
    tree,
    String.raw`
    mkdir docs empty takes odd sets sets/dock
    echo plan > docs/plan.txt; echo notes > docs/notes.txt; echo dock > sets/dock/dock.scn
    for take in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18; do echo "take $take" > takes/$take; done
    echo run > run.sh; chmod 750 run.sh; : > nothing; echo old > old; touch -d @-86400.5 old
    ln -s shots/hero.scn latest; ln -s $'no/where\xff' dangling; echo twin > twin-1; ln twin-1 odd/twin-2
    cd odd; for name in 'a:b?' $'line\nbreak' $'caf\xe9' café Case case con '~%41' "$(printf ':%.0s' {1..100})"
    do echo "$name" > "$name"; done; cd ..; chmod 750 odd`,
  );
}

export const LATER_DAYS = [
  `sed -i '100s/.*/a new pose/' shots/hero.scn; mv sets shots/sets; mv takes/1 takes/best; rm takes/2 render.log
   echo more >> 'odd/a:b?'; ln -sfn docs latest; chmod 600 run.sh`,
  'echo draft > draft',
  "sed -i '200d' shots/hero.scn; rm draft; rmdir empty; echo now a file > empty",
];
