// Accounts are named by number here, since their names differ with Windows' language.
import { type RunProgram, runProgram, windowsProgram } from './programs.ts';

const SYSTEM = 'S-1-5-18';
const ADMINISTRATORS = 'S-1-5-32-544';
/** Everyone, Authenticated Users and Users, which the top of a drive lets in by name. */
const CROWDS = ['S-1-1-0', 'S-1-5-11', 'S-1-5-32-545'];

export async function windowsAccountId(run: RunProgram): Promise<string | undefined> {
  const { output } = await run([windowsProgram('whoami.exe'), '/user', '/fo', 'csv', '/nh']);
  return /"(S-1-[\d-]+)"\s*$/.exec(output)?.[1];
}

/** Gives a folder the access list of a user's profile, which Windows passes down to all that inherits from it. */
export async function restrictToUser(folder: string, run = runProgram): Promise<void> {
  const user = await windowsAccountId(run);
  if (!user) return;
  const grants = [user, SYSTEM, ADMINISTRATORS].map((id) => `*${id}:(OI)(CI)F`);
  const removals = CROWDS.map((id) => `*${id}`);
  const change = ['/inheritance:r', '/grant:r', ...grants, '/remove:g', ...removals];
  // Passing it down a large tree takes long, and must not be cut short.
  await run([windowsProgram('icacls.exe'), folder, ...change, '/Q'], { timeoutMs: 0 });
}
