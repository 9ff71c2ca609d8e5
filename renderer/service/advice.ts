const BUTTONS_FOR_COMMANDS: [RegExp, string][] = [
  [/run "lifeboat open" on/, 'use “Open existing” on'],
  [/run "lifeboat resume [^"]*"/, 'choose Resume'],
  [/sync from a terminal or run "lifeboat doctor"/, 'choose Sign in'],
  [/replace it with "lifeboat trust"/, 'sync and choose “Replace the key”'],
  [/with "lifeboat set"/, 'under Settings'],
  [/: see "lifeboat edits [^"]*"/, ', under Files'],
  [/run verify --repair/, 'choose Repair under Verify'],
  [/use --transport sftp/, 'choose SFTP as the transfer method'],
  [/, or sync with --accept to /, ', or remove this mirror and add it again to '],
  [/leave out --move-seed/, 'untick “Move it in”'],
  [/move it in with --move-seed/, 'tick “Move it in”'],
  [/a new name with --name/, 'a new name'],
  [/leave out --seed/, 'clear this field'],
  [/the same command carries on/, 'trying again carries on'],
  [/so add --at (s\d+)/, 'so go back and choose $1'],
  [/run "lifeboat sync [^"]*" first/, 'sync it first'],
  [/; "lifeboat history [^"]*" lists those it has/, ''],
  [/"lifeboat history" lists what that replaced, to restore from/, 'Undo puts back what that replaced'],
  [/"lifeboat bases [^"]*" shows the listings, and a/, 'go back to choose another. A'],
  [
    /"lifeboat restore [^"]*" makes it again/,
    '“Files are gone from the server”, under Recover, makes it again',
  ],
  [/with --scratch or the setting drill\.scratch/, 'for drills, under Settings'],
  [/check the path given to --ssh-config/, 'check its path'],
  [/give --ssh-config a file/, 'choose a file'],
  [/Set up a key with "lifeboat key install"/, 'A key would sign in by itself'],
  [/, or add --even-if-held/, ', or confirm again to erase it even so'],
  [/ssh-copy-id or "lifeboat key install"/, 'ssh-copy-id or “Set up a key for me”'],
  [/sync from the window or a terminal to give/, 'sync from this window to give'],
  [/ If it will fit even so, [^.]*--ignore-space\./, ''],
  [/Verify with --repair/, 'Choose Repair'],
  [
    /, and nobody is here to ask; (sync from the window or a terminal, or )?/,
    '; sync from this window to be asked, or ',
  ],
];

/** The engine words its advice for the command line. */
export function forWindow(message: string): string {
  return BUTTONS_FOR_COMMANDS.reduce((text, [command, button]) => text.replace(command, button), message);
}
