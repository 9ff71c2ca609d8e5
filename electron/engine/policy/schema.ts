// The one schema of a policy file. The published JSON Schema is made from it.
import { z } from 'zod';
import { FIELDS } from './fields.ts';

/** Its other keys are read by name, from `FIELDS`. */
export interface SettingsTable {
  ssh_config?: string;
  locked?: string[];
}

export interface PolicyTable {
  require_end?: boolean;
  machine?: string;
  ssh_config?: string;
  fleet?: string;
  min_copies?: number;
  paused?: boolean;
  require_encryption?: boolean;
  allow_other_mirrors?: boolean;
  allow_key_setup?: boolean;
  allow_updates?: boolean;
  host_keys?: Record<string, string | string[]>;
  defaults?: SettingsTable;
  mirror?: (SettingsTable & { name: string; source: string; folder: string })[];
}

export const toFileKey = (key: string): string => key.replaceAll('-', '_');

/** What `locked` may hold: a key, a table of them, or everything. */
function lockNames(): string[] {
  return [...new Set(['all', ...[...FIELDS.keys()].flatMap((key) => [key.replace(/\..*/, ''), key])])].map(
    toFileKey,
  );
}

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().optional().describe(description);
const count = (description: string): z.ZodType => z.int().min(0).optional().describe(description);
const list = (description: string): z.ZodType => z.array(z.string()).optional().describe(description);
const oneOrMore = (): z.ZodType<string | string[]> => z.union([z.string(), z.array(z.string())]);

function guardTable(): z.ZodType {
  return z.strictObject({
    gone_share: text('Hold when this share of the files is gone, such as "10%", and gone_files is reached.'),
    gone_files: count('The fewest files for gone_share to count.'),
    most_gone_share: text('The same for a small tree, such as "50%".'),
    most_gone_files: count('The fewest files for most_gone_share to count.'),
    gone_bytes_share: text('Hold when this share of the bytes is gone, and gone_bytes is reached.'),
    gone_bytes: text('The least size for gone_bytes_share to count, such as "1G".'),
    mangled_share: text('Hold when this share of the files looks destroyed, and mangled_files is reached.'),
    mangled_files: count('The fewest files for mangled_share to count.'),
    silent_files: count('Hold when this many files changed but kept their size and date.'),
    back_in_time_files: count('Hold when this many files went back to an older date.'),
  });
}

function keepTable(): z.ZodType {
  return z.strictObject({
    all_hours: count('Keep every snapshot for this many hours.'),
    daily_days: count('Keep one a day for this many days.'),
    weekly_weeks: count('Keep one a week for this many weeks.'),
    free_space: text('Shorten history to leave this much free: "20G" or "auto".'),
    max_size: text('The most that history may take: "200G" or "none".'),
  });
}

function drillTable(): z.ZodType {
  return z.strictObject({
    every: text('How often to rehearse a restore: "7d" or "never".'),
    command: text('A command that must succeed on the restored tree.'),
    timeout: text('How long that command may take, such as "1h".'),
    scratch: text('The folder to restore into.'),
  });
}

function settingsTable(): z.ZodObject<{ locked: z.ZodOptional<z.ZodType<string[]>> }, z.core.$strict> {
  return z.strictObject({
    transport: z.enum(['auto', 'helper', 'sftp']).optional().describe('How to read the server.'),
    ssh_config: text("Read instead of the policy's own ssh_config."),
    before_sync: text('A command for the server, before each sync.'),
    after_sync: text('A command for the server, after each sync.'),
    every: text('How often to sync: "30m", "1h" or "never".'),
    live_watch: flag('Sync soon after the server changes.'),
    stale_after: text('The age at which the copy is stale, such as "2d".'),
    limit: text('Bytes a second: "500K" or "none".'),
    limit_times: oneOrMore().optional().describe('Limits by the clock, such as "mon-fri 09:00-18:00 200K".'),
    back_off: flag('Slow down when the line is busy.'),
    quiet_hours: oneOrMore().optional().describe('No scheduled syncs then, such as "mon-fri 09:00-18:00".'),
    budget: text('Data a month: "50GB" or "none".'),
    budget_day: count("The day on which the budget's month starts."),
    webhook: text('An http or https address that is sent alerts.'),
    heartbeat: text('An http or https address that is called after each good sync.'),
    exclude: list('What to leave out, in .gitignore syntax.'),
    scratch: list('What to copy with no guard and no history.'),
    priority: list('What to copy first.'),
    guard: guardTable().optional().describe('When a sync is held.'),
    keep: keepTable().optional().describe('How much history is kept.'),
    drill: drillTable().optional().describe('Restore drills.'),
    locked: z.array(z.enum(lockNames())).optional().describe('The settings that the user may not change.'),
  });
}

/** A function, so that a machine with no policy never pays for making it. */
export function policySchema(): z.ZodType<PolicyTable> {
  const settings = settingsTable();
  const mirror = settings.extend({
    name: z.string().describe("The mirror's name."),
    source: z.string().describe('[user@]host:path, or ssh://[user@]host[:port]/path.'),
    folder: z.string().describe('Where the copy goes. It takes ~, {user} and {machine}.'),
  });
  return z
    .strictObject({
      require_end: flag('Refuse this file unless its last line is "# end". Make it the first key.'),
      machine: text("This machine's name in the fleet. The default is its host name."),
      ssh_config: text("Read instead of the user's and the system's ssh_config."),
      fleet: text('[user@]host:FOLDER, where status reports go.'),
      min_copies: z.int().min(1).optional().describe('The fresh copies that each mirror needs in the fleet.'),
      paused: flag('Stop every mirror from syncing.'),
      require_encryption: flag('Refuse to sync onto a disk that is not encrypted.'),
      allow_other_mirrors: flag('Whether mirrors that are not listed here may be added and synced.'),
      allow_key_setup: flag("Whether Lifeboat may install this machine's key on a server."),
      allow_updates: flag('Whether the app may update itself.'),
      host_keys: z
        .record(z.string(), oneOrMore())
        .optional()
        .describe('For each host, the only keys to accept: public keys or SHA256 fingerprints.'),
      defaults: settings.optional().describe('Settings and locks for every mirror listed here.'),
      mirror: z.array(mirror).optional().describe('The mirrors.'),
    })
    .meta({ title: 'Lifeboat policy' });
}

export const policyJsonSchema = (): z.core.JSONSchema.JSONSchema =>
  z.toJSONSchema(policySchema(), { target: 'draft-7' });
