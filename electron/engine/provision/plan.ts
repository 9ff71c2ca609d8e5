// What applying a policy would change. It only reads.
import { sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { MirrorChange, SettingChange } from '#shared/policy.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { checkFolderIsFree } from '../manage/add.ts';
import type { Configuration } from '../mirror/configuration.ts';
import { realFolder } from '../mirror/folders.ts';
import { readIdentity, readSettings } from '../mirror/mirror.ts';
import { findRegistration, mirrorNames, type Registration, unattendedSchema } from '../mirror/registry.ts';
import { retirementOf } from '../mirror/retired.ts';
import { Faults, refuse } from '../policy/faults.ts';
import { defaultConfiguration, FIELDS, isAlertAddress, setValue, valueOf } from '../policy/fields.ts';
import { type Applied, type Ledger, ledger } from '../policy/ledger.ts';
import type { DeclaredMirror, Policy, PolicyText } from '../policy/model.ts';
import { parseSource } from '../ssh/source.ts';
import { layoutOf } from '../store/layout.ts';

export interface Step extends MirrorChange {
  /** What to save. With no `id`, the folder is yet to be made. */
  save?: { id: string | undefined; before: Configuration; after: Configuration };
  /** What the ledger is to say of it. */
  applied?: Omit<Applied, 'id'> & { id: string | undefined };
}

export interface Plan {
  written: PolicyText;
  earlier: Ledger | undefined;
  steps: Step[];
}

export interface Wish {
  home: string;
  written: PolicyText;
  policy: Policy;
  /** A person ran `provision`. */
  isAsked: boolean;
}

/** A setting that is not locked is the user's, until the policy's own value for it changes. */
function merged(before: Configuration, declared: DeclaredMirror, last: Applied | undefined): Configuration {
  const after = structuredClone(before);
  const untouched = defaultConfiguration(declared.source);
  for (const key of FIELDS.keys()) {
    const [wanted, former, now] = [declared.values[key], last?.values[key], valueOf(before, key)];
    if (wanted === undefined) {
      if (former === now) setValue(after, key, valueOf(untouched, key));
    } else if (wanted !== now && (wanted !== former || declared.locked.includes(key)))
      setValue(after, key, wanted);
  }
  return after;
}

function differences(before: Configuration, after: Configuration): SettingChange[] {
  return [...FIELDS.keys()].flatMap((key) => {
    const shown = (value: string): string =>
      isAlertAddress(key) && value ? '(hidden)' : value.replaceAll('\n', ', ');
    const [from, to] = [valueOf(before, key), valueOf(after, key)];
    return from === to ? [] : { key, from: shown(from), to: shown(to) };
  });
}

function configurationAt(folder: string, registration: Registration | undefined): Configuration {
  const { sshConfig, beforeSync, afterSync } = registration ?? {};
  const own = { sshConfig, beforeSync, afterSync, ...unattendedSchema.parse(registration ?? {}) };
  return { ...readSettings(layoutOf(folder), folder), ...own };
}

/** The entry for the mirror in this folder, which the policy may be renaming. */
function entryFor(
  { home, policy }: Wish,
  name: string,
  folder: string,
  known: Applied[],
): Registration | undefined {
  let found: Registration | undefined;
  for (const other of mirrorNames(home)) {
    const entry = findRegistration(home, other);
    const isPolicys = known.some((last) => last.name === other && last.id === entry?.id);
    const isLeaving = isPolicys && !policy.mirrors.some((declared) => declared.name === other);
    if (entry?.folder === folder) {
      if (other !== name && !isLeaving) refuse(`${folder} is already the folder of the mirror ${other}.`);
      found = entry;
    } else if (entry && other.toLowerCase() === name.toLowerCase() && !isPolicys)
      refuse(
        `This user already has a mirror named ${other}, at ${entry.folder}; remove it, or name that folder.`,
      );
  }
  return found;
}

function stepFor(wish: Wish, declared: DeclaredMirror, folder: string, known: Applied[]): Step {
  const { name, source, values, locked } = declared;
  if (retirementOf(wish.home, name)) return { name, folder, action: 'retired', settings: [] };
  const entry = entryFor(wish, name, folder, known);
  const id = readIdentity(folder)?.id;
  const there = known.find((last) => last.folder === folder);
  if (entry && entry.id !== id) return { name, folder, action: 'away', settings: [], applied: there };
  if (!id) checkFolderIsFree(wish.home, folder);
  const before = id ? configurationAt(folder, entry) : defaultConfiguration(source);
  const isKnown = id !== undefined && there?.id === id;
  if (!isKnown && !isDeepStrictEqual(parseSource(before.source), parseSource(source)))
    refuse(`${folder} holds a mirror of ${before.source}, not of ${source}; choose another folder.`);
  const last = isKnown && entry ? there : undefined;
  const after = merged(before, declared, last);
  const settings = differences(before, after);
  const [from, to] = [last?.locked ?? ['source'], locked].map((keys) => keys.join(', '));
  if (from !== to) settings.push({ key: 'locked', from: from ?? '', to: to ?? '' });
  let action: Step['action'] = id ? 'take-over' : 'add';
  if (last?.name === name) action = settings.length > 0 ? 'change' : 'keep';
  const applied = { name, id, folder, wasOwn: last?.wasOwn ?? entry !== undefined, values, locked };
  return {
    name,
    folder,
    action,
    settings,
    applied,
    ...(action !== 'keep' && { save: { id, before, after } }),
  };
}

const overlap = (a: string, b: string): boolean =>
  `${a}${sep}`.startsWith(`${b}${sep}`) || `${b}${sep}`.startsWith(`${a}${sep}`);

/** A link to a disk that is away leads nowhere, so the folder is then where it was. */
function resolved({ folder }: DeclaredMirror, last: Applied | undefined): string {
  try {
    return realFolder(folder);
  } catch (error) {
    if (last && hasErrno(error, 'ENOENT') && !readIdentity(last.folder)) return last.folder;
    throw error;
  }
}

function checkSshConfigs({ policy }: Wish, faults: Faults): void {
  const isMissing = (file: string | undefined): boolean => !!file && !disk.lstat(diskPath(file));
  const check = (path: PropertyKey[], file: string | undefined): void =>
    faults.at([...path, 'ssh_config'], () => void (isMissing(file) && refuse(`There is no file ${file}.`)));
  check([], policy.sshConfig);
  for (const [index, { values }] of policy.mirrors.entries())
    if (values['ssh-config'] !== policy.sshConfig) check(['mirror', index], values['ssh-config']);
}

/** Throws `bad-policy` if any part of it could not be applied here. */
export function planFor(wish: Wish): Plan {
  const { home, written, policy } = wish;
  const faults = new Faults(written.file, written.text);
  const earlier = ledger.read(home);
  // A machine-wide policy that arrives leaves the mirrors of the user's own policy to the user.
  const known = (earlier?.mirrors ?? []).map((last) =>
    earlier?.scope === written.scope ? last : { ...last, wasOwn: true },
  );
  checkSshConfigs(wish, faults);
  const steps: Step[] = [];
  for (const [index, declared] of policy.mirrors.entries()) {
    faults.at(['mirror', index, 'folder'], () => {
      const last = known.find(({ name }) => name === declared.name);
      const folder = resolved(declared, last);
      // A laptop's host name can change with its network, and that must not start a second copy.
      if (last && last.folder !== folder && earlier?.text === written.text && !wish.isAsked)
        refuse(`It now means ${folder}, not ${last.folder}; run "lifeboat provision" to start a copy there.`);
      const other = steps.find((step) => overlap(step.folder, folder));
      if (other) refuse(`It overlaps the folder of the mirror ${other.name}; give each its own.`);
      steps.push(stepFor(wish, declared, folder, known));
    });
  }
  faults.throwIfAny();
  const leaving = known.flatMap(({ name, id, folder, wasOwn }): Step[] => {
    if (steps.some((step) => step.folder === folder && (step.name === name || step.action === 'away')))
      return [];
    if (findRegistration(home, name)?.id !== id) return [];
    const isReplaced = steps.some(
      (step) => step.name.toLowerCase() === name.toLowerCase() || step.folder === folder,
    );
    return [{ name, folder, action: wasOwn && !isReplaced ? 'release' : 'drop', settings: [] }];
  });
  return { written, earlier, steps: [...leaving, ...steps] };
}

export function isChange({ written, earlier, steps }: Plan): boolean {
  const isSameText = (['file', 'scope', 'text'] as const).every((key) => earlier?.[key] === written[key]);
  return !isSameText || steps.some(({ action }) => !['keep', 'away', 'retired'].includes(action));
}
