import { hasCode, LifeboatError, toFailure } from '#shared/errors.ts';
import type { ProvisionReport, SettingChange } from '#shared/policy.ts';
import type { Context } from '../context.ts';
import { typedPath } from '../disk/files.ts';
import { machinePolicyFile, readPolicyText } from '../policy/file.ts';
import { noPolicy, type Policy, type PolicyText } from '../policy/model.ts';
import { parsePolicy } from '../policy/parse.ts';
import { inForce } from '../policy/policy.ts';
import { applyPolicy } from './apply.ts';
import { isChange, planFor } from './plan.ts';

function topValues(policy: Policy): Record<string, string> {
  const pins = policy.pinnedHosts.map(({ host, keys }) => [
    `host_keys.${host}`,
    keys.map(({ fingerprint }) => fingerprint).join(', '),
  ]);
  return {
    machine: policy.machine,
    ssh_config: policy.sshConfig ?? '',
    fleet: policy.fleet ?? '',
    min_copies: String(policy.minCopies),
    paused: String(policy.paused),
    require_encryption: String(policy.requireEncryption),
    allow_other_mirrors: String(policy.allowOtherMirrors),
    allow_key_setup: String(policy.allowKeySetup),
    allow_updates: String(policy.allowUpdates),
    ...(Object.fromEntries(pins) as Record<string, string>),
  };
}

function orNone(written: PolicyText | undefined): Policy {
  try {
    return written ? parsePolicy(written) : noPolicy();
  } catch {
    return noPolicy();
  }
}

function topChanges(earlier: PolicyText | undefined, policy: Policy): SettingChange[] {
  const [before, after] = [topValues(orNone(earlier)), topValues(policy)];
  return Object.keys({ ...before, ...after })
    .map((key) => ({ key, from: before[key] ?? '', to: after[key] ?? '' }))
    .filter(({ from, to }) => from !== to);
}

/** Under a machine-wide policy only that can be applied, though a dry run may try a draft of the next. */
function chooseText(file: string, dryRun: boolean, warnings: string[]): PolicyText {
  const text = readPolicyText(file);
  const ruling = machinePolicyFile();
  if (ruling === undefined) return { file, scope: 'user', text };
  if (dryRun) {
    if (file !== ruling)
      warnings.push(`This computer follows ${ruling}; this is the effect of replacing that.`);
    return { file, scope: 'machine', text };
  }
  if (readPolicyText(ruling, { isFollowed: true }) === text) return { file: ruling, scope: 'machine', text };
  const message = `This computer follows the policy ${ruling}, which no other can replace; ask whoever runs this computer.`;
  throw new LifeboatError('forbidden', message, { file: ruling });
}

/** Checks the whole file, then applies all of it or nothing. It needs no connection. */
export async function provision(
  typedFile: string,
  { dryRun = false }: { dryRun?: boolean | undefined },
  { home }: Pick<Context, 'home'>,
): Promise<ProvisionReport> {
  try {
    const warnings: string[] = [];
    const written = chooseText(typedPath(typedFile), dryRun, warnings);
    const wish = { home, written, policy: parsePolicy(written), isAsked: true };
    if (wish.policy.isEmpty) {
      const empty = `${written.file} is empty, so it lists no mirrors and locks nothing`;
      if (written.scope === 'machine')
        throw new LifeboatError('bad-policy', `${empty}; to lift a machine-wide policy, delete its file.`);
      warnings.push(`${empty}.`);
    }
    const plan = dryRun ? planFor(wish) : await applyPolicy(wish);
    return {
      file: written.file,
      dryRun,
      changed: isChange(plan),
      policy: topChanges(plan.earlier, wish.policy),
      mirrors: plan.steps.map(({ name, folder, action, settings }) => ({ name, folder, action, settings })),
      warnings,
    };
  } catch (error) {
    if (!hasCode(error, 'bad-policy')) throw error;
    throw new LifeboatError('bad-policy', `${error.message}\nNothing was applied.`, error.details);
  }
}

/** Brings this user's mirrors into line with the policy in force. Returns what stands in the way, and never throws. */
export async function followPolicy(home: string): Promise<{ changed: boolean; obstacle?: string }> {
  const { policy, written } = inForce(home);
  if (!written || policy.isEmpty) return { changed: false };
  try {
    return { changed: isChange(await applyPolicy({ home, written, policy, isAsked: false })) };
  } catch (error) {
    const outcome = `The mirrors and settings in the policy ${written.file} have not been applied yet.`;
    return { changed: false, obstacle: `${toFailure(error).message}\n${outcome}` };
  }
}
