import { parse, TomlError } from 'smol-toml';
import { fingerprintOf, keyTypeOf } from '../ssh/known-hosts.ts';
import { declaredMirror, readSource, valuesIn } from './declared.ts';
import { Faults, refuse, syntaxError } from './faults.ts';
import { faultsOf } from './issues.ts';
import { noPolicy, type PinnedHost, type Policy, type PolicyText } from './model.ts';
import { withOnlyNames } from './paths.ts';
import { policySchema, type PolicyTable } from './schema.ts';

const MOST_MIRRORS = 200;
const END_LINE = /(?:^|\n)[ \t]*#[ \t]*end$/i;
const PIN_FORM = 'Give a public key, as "ssh-ed25519 AAAA...", or a whole fingerprint, as "SHA256:...".';

function checkedTable({ file, text }: PolicyText, faults: Faults): PolicyTable {
  try {
    const table = parse(text);
    // Most beginnings of a TOML file are TOML too, so only the file itself can say that more should follow.
    if (table.require_end === true && !END_LINE.test(text.trimEnd().slice(-200))) {
      faults.add(['require_end'], 'The last line is not "# end", so the file may have been cut short.');
      faults.throwIfAny();
    }
    const { data = {}, error } = policySchema().safeParse(table, { reportInput: true });
    for (const { path, cause } of error ? faultsOf(error.issues) : []) faults.add(path, cause);
    if (data.mirror?.[MOST_MIRRORS])
      faults.add(['mirror', MOST_MIRRORS], `A policy lists at most ${MOST_MIRRORS} mirrors.`);
    faults.throwIfAny();
    return data;
  } catch (error) {
    throw error instanceof TomlError ? syntaxError(file, text, error) : error;
  }
}

/** A whole line from `ssh-keyscan`, from a `.pub` file or from `ssh-keygen -l` will do. */
function pinnedKey(typed: string): PinnedHost['keys'][number] {
  const [fingerprint] = /\bSHA256:[A-Za-z\d+/]{43}(?![\w+/])/.exec(typed) ?? [];
  if (fingerprint) return { fingerprint };
  const [, type, base64 = ''] = /(?:^|\s)([\w@.-]+)\s+(AAAA[A-Za-z\d+/]{64,}=*)(?:\s|$)/.exec(typed) ?? [];
  const key = Buffer.from(base64, 'base64');
  return type === keyTypeOf(key) ? { fingerprint: fingerprintOf(key), type } : refuse(PIN_FORM);
}

function pinnedHost(host: string, typed: string[]): PinnedHost {
  // A name that no server can have would pin nothing, and say nothing.
  if (!/^(\[[\p{L}\d_.+:-]+\]:\d+|[\p{L}\d_.+-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/iu.test(host))
    refuse('Name one host, as "host" or "[host]:port", with no user and no pattern.');
  if (typed.length === 0) refuse(PIN_FORM);
  return { host: host.toLowerCase(), keys: typed.map(pinnedKey) };
}

function machineName(typed: string, hostName: string): string {
  const name = withOnlyNames(typed, hostName);
  if (/^[A-Za-z\d][\w.-]{0,63}$/.test(name)) return name;
  return refuse(
    `"${name}" cannot name a machine; use up to 64 letters, digits, dots, dashes and underscores.`,
  );
}

/** Throws `bad-policy` with every fault that the text alone shows. It looks at no disk. */
export function parsePolicy(written: PolicyText): Policy {
  const { file, scope, text } = written;
  const faults = new Faults(file, text);
  const table = checkedTable(written, faults);
  const { machine: typedMachine, fleet, ssh_config, defaults = {} } = table;
  const none = noPolicy();
  const named = (): string =>
    typedMachine === undefined ? none.machine : machineName(typedMachine, none.machine);
  const machine = faults.at(['machine'], named) ?? none.machine;
  const reading = { file, machine, faults };
  const top = valuesIn({ ssh_config }, [], reading);
  const shared = {
    values: { ...top, ...valuesIn(defaults, ['defaults'], reading) },
    locked: defaults.locked ?? [],
  };
  const policy: Policy = {
    file,
    scope,
    isEmpty: Object.keys(table).length === 0,
    machine,
    fleet: fleet === undefined ? undefined : faults.at(['fleet'], () => readSource(fleet, machine)),
    sshConfig: top['ssh-config'] || undefined,
    minCopies: table.min_copies ?? none.minCopies,
    paused: table.paused ?? none.paused,
    requireEncryption: table.require_encryption ?? none.requireEncryption,
    allowOtherMirrors: table.allow_other_mirrors ?? none.allowOtherMirrors,
    allowKeySetup: table.allow_key_setup ?? none.allowKeySetup,
    allowUpdates: table.allow_updates ?? none.allowUpdates,
    pinnedHosts: Object.entries(table.host_keys ?? {}).flatMap(
      ([host, keys]) => faults.at(['host_keys', host], () => pinnedHost(host, [keys].flat())) ?? [],
    ),
    mirrors: (table.mirror ?? []).map((one, index) =>
      declaredMirror(one, ['mirror', index], shared, reading),
    ),
  };
  const names = policy.mirrors.map(({ name }) => name.toLowerCase());
  for (const [index, name] of names.entries())
    if (names.indexOf(name) < index)
      faults.add(['mirror', index, 'name'], 'An earlier mirror has this name.');
  faults.throwIfAny();
  return policy;
}
