/** What ends each command's help: a purpose, and the words that follow `lifeboat`. */
export const EXAMPLES: Record<string, Record<string, string>> = {
  '': {
    'Record a mirror': 'add film studio:/srv/film ~/Mirrors/film',
    'Copy it, or bring it up to date': 'sync film',
  },
  add: {
    'studio is a host, or an alias in ssh_config': 'add film studio:/srv/film ~/Mirrors/film',
    'Leave some files out': "add film studio:/srv/film ~/Mirrors/film --exclude '*.tmp'",
    'Start from a copy on a disk': 'add film studio:/srv/film ~/Mirrors/film --seed /media/usb/film',
  },
  sync: {
    'Every mirror': 'sync',
    'See what it would fetch': 'sync film --dry-run',
    'Leave room on the line': 'sync film --limit 500K',
    'The guard held it, and the change was meant': 'sync film --accept',
  },
  status: { 'Every mirror': 'status', 'One, for a script': 'status film --json' },
  set: {
    'Show every setting': 'set film',
    'Change some': 'set film stale-after=3d keep.max-size=200G --scratch /renders/tmp/',
    'Go slower in office hours': 'set film limit=1M "limit-times=mon-fri 09:00-18:00 200K"',
  },
  serve: { 'Print the address to open': 'serve', 'On a fixed port, for an SSH tunnel': 'serve --port 8420' },
  demo: { 'Leave nothing behind': 'demo', 'Keep the copy, to look at': 'demo --keep ~/lifeboat-demo' },
  verify: {
    'Needs no connection': 'verify film',
    'Compare with the server too, and mend the copy': 'verify film --source --repair',
  },
  drill: {
    'A sample': 'drill film',
    Everything: 'drill film --full',
    'Have each drill run a command on the restored tree': 'set film drill.command="make check"',
  },
  activity: { 'Did it sync last night?': 'activity film' },
  files: {
    'One folder': 'files film seq010',
    'Find a file that was there last week': 'files film --at 7d --search anim',
  },
  history: {
    'The snapshots': 'history film',
    'What one changed': 'history film --at s12',
    'The versions of a file': 'history film --path seq010/shot020/anim.scn',
  },
  restore: {
    'Fill in what the server lacks': 'restore film studio:/srv/film',
    'One folder as it was two days ago': 'restore film ~/rescued --at 2d --path seq010',
    'Replace what differs too': 'restore film studio:/srv/film --overwrite',
    'Undo that': 'restore film studio:/srv/film --at r1 --overwrite',
  },
  reconcile: {
    'Compare, and write the plan': 'reconcile film --base b2 --plan plan.csv',
    'Give each owner a sheet': 'reconcile film --split owner --into sheets',
    'Gather their decisions': 'reconcile film --merge sheets --into decided.csv',
    'Carry them out': 'reconcile film --apply decided.csv',
  },
  bases: { 'Find one for reconcile --base': 'bases film' },
  open: {
    'A disk from another computer': 'open /media/usb/film',
    'Beside a mirror of the same name': 'open /media/usb/film --name film-usb',
  },
  pause: { 'Keep the copy as it is, while the server is in doubt': 'pause film' },
  resume: { 'The doubt is over': 'resume film' },
  pin: { 'By its name': 'pin film s12', 'The newest as of a day': 'pin film 2031-03-09' },
  unpin: { 'Let retention drop it': 'unpin film s12' },
  edits: {
    'See where each is kept': 'edits film',
    'Delete one': 'edits film --path notes.txt --discard',
    'Free their space': 'edits film --discard',
  },
  prune: {
    'Drop what has expired, and pack the rest': 'prune film',
    'Also delete what an overwrite saved': 'prune film --free-replaced r1',
  },
  remove: { 'Its folder stays, and "open" brings it back': 'remove film' },
  retire: { 'See what would go': 'retire film --dry-run', 'Erase it, after a question': 'retire film' },
  doctor: {
    'This computer, and every mirror': 'doctor',
    'Before there is a mirror': 'doctor studio:/srv/film',
    'With a report to send to whoever helps': 'doctor film --report help.json',
  },
  key: { 'Stop typing a password': 'key install film', 'Have an administrator install it': 'key show' },
  'key install': { "On a mirror's server": 'key install film', 'On any server': 'key install ann@studio' },
  'key show': { 'Save it, to send': 'key show > ann.pub' },
  trust: {
    'The server was reinstalled': 'trust film SHA256:TheFingerprintThatItsAdministratorGaveYou00',
  },
  provision: {
    'Check it, and show the difference': 'provision policy.toml --dry-run',
    'Apply it': 'provision policy.toml',
  },
  authorize: {
    'Write the helper, to install on the server': 'authorize --export helper.py',
    "For this computer's key, and the policy's mirrors": 'authorize',
    "For someone else's key, and one tree": 'authorize /srv/film --key ann.pub --no-fleet',
  },
  fleet: {
    "The policy's folder": 'fleet',
    'The best copy from before a disaster': 'fleet office:/srv/lifeboat-fleet --before "2031-03-09 14:30"',
    'For monitoring': 'fleet --min-copies 3 --prometheus',
  },
  service: { 'Start it, now and at every boot': 'service install', 'Find the app': 'service status' },
  'service install': {
    'See what it would do': 'service install --dry-run',
    'With the app on a fixed port': 'service install --port 8420',
  },
  'service uninstall': {
    'See what it would do': 'service uninstall --dry-run',
    'Do it': 'service uninstall',
  },
  'service status': { 'For a person': 'service status', 'For a script': 'service status --json' },
  'service run': { 'Under a supervisor of your own': 'service run --home ~/lifeboat-state --port 8420' },
};
