// Works out a confined key's lines. It installs nothing: who may sign in stays the administrator's own act.
import { posix } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Context } from '../context.ts';
import { typedPath } from '../disk/files.ts';
import { mirrorNames, registrationOf } from '../mirror/registry.ts';
import { readPolicyText } from '../policy/file.ts';
import { noPolicy, type Policy } from '../policy/model.ts';
import { parsePolicy } from '../policy/parse.ts';
import { type InForce, inForce } from '../policy/policy.ts';
import { ensureOwnKey, readOwnKey } from '../reach/own-key.ts';
import { exportHelper, readGivenKey } from './files.ts';
import { grantsFor, type ServerGrant } from './grants.ts';
import { authorizedLine, expiryDate } from './line.ts';
import { expectMachine } from './marker.ts';
import { parsePublicKey, type PublicKey } from './public-key.ts';

const USUAL_HELPER = '/usr/local/lib/lifeboat/helper.py';

export interface AuthorizeRequest {
  /** Mirrors' names, sources, or absolute paths. If empty: the policy's mirrors, or else this user's. */
  trees: string[];
  /** A public key, or its file. If unset, this computer's own. */
  key?: string | undefined;
  /** A file to take the defaults from, instead of the policy in force. */
  policy?: string | undefined;
  machine?: string | undefined;
  /** False for no report, whatever the policy says. */
  fleet?: string | false | undefined;
  reportOnly?: boolean | undefined;
  expires?: string | undefined;
  helper?: string | undefined;
  python?: string | undefined;
  export?: string | undefined;
  /** Whether to leave `MACHINE.expected` in the fleet folder, signed in as whoever runs this. */
  expect?: boolean | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
}

export interface Authorization {
  fingerprint: string | null;
  expires: string | null;
  /** Where the lines look for the helper, and where it was written here. */
  helper: string;
  exported: string | null;
  servers: (ServerGrant & { line: string })[];
  marker: { path: string; made: boolean } | null;
}

const isPlace = (tree: string): boolean => /[:/]/.test(tree);

function usage(message: string): LifeboatError {
  return new LifeboatError('usage', printable(message));
}

function readPolicy({ policy: typed }: AuthorizeRequest, home: string): InForce {
  if (typed === undefined) return inForce(home);
  const written = { file: typedPath(typed), scope: 'user' as const, text: readPolicyText(typedPath(typed)) };
  return { policy: parsePolicy(written), written };
}

/** Read here, `{user}` and `{machine}` would give another computer's key the folders of this one. */
function refuseIfPersonal({ key, trees, fleet, reportOnly }: AuthorizeRequest, text: string): void {
  const usesSources = !reportOnly && !(trees.length > 0 && trees.every(isPlace));
  for (const [name, isUsed] of Object.entries({ source: usesSources, fleet: fleet === undefined })) {
    const personal = new RegExp(`^[^#\\n]*\\b${name}["']?\\s*=.*\\{(user|machine)\\}`, 'm');
    if (key !== undefined && isUsed && personal.test(text))
      throw usage(
        `The policy's ${name} differs from one computer to the next; give this key's as host:path.`,
      );
  }
}

function sourcesOf({ trees, reportOnly }: AuthorizeRequest, policy: Policy, home: string): string[] {
  if (reportOnly && trees.length > 0)
    throw usage('A report-only key reads no tree; leave out one or the other.');
  if (reportOnly) return [];
  const named = (name: string): string =>
    (policy.mirrors.find((mirror) => mirror.name === name) ?? registrationOf(home, name)).source;
  if (trees.length > 0) return trees.map((tree) => (isPlace(tree) ? tree : named(tree)));
  return policy.mirrors.length > 0
    ? policy.mirrors.map(({ source }) => source)
    : mirrorNames(home).map(named);
}

function machineOf(request: AuthorizeRequest, policy: Policy, key: PublicKey): string {
  // The policy here names this computer. Another's key bears its host name, which serves if the policy goes by those.
  const hostName =
    policy.machine === noPolicy().machine ? /^lifeboat@(\S+)$/.exec(key.comment)?.[1] : undefined;
  const machine = request.machine ?? (request.key === undefined ? policy.machine : hostName);
  if (machine === undefined)
    throw usage('It is not clear whose key this is; add --machine with the name that it reports under.');
  if (machine !== policy.machine && !/^[A-Za-z\d][\w.-]{0,63}$/.test(machine))
    throw usage(
      `"${machine}" cannot name a machine's report; use up to 64 letters, digits, dots and dashes.`,
    );
  return machine;
}

async function keyOf({ key }: AuthorizeRequest, home: string): Promise<PublicKey> {
  if (key !== undefined) return parsePublicKey(await readGivenKey(key));
  return parsePublicKey((readOwnKey(home) ?? ensureOwnKey(home)).line);
}

export async function authorize(request: AuthorizeRequest, context: Context): Promise<Authorization> {
  const { helper = USUAL_HELPER, python = 'python3' } = request;
  const { policy, written } = readPolicy(request, context.home);
  if (policy.problem) throw new LifeboatError('bad-policy', policy.problem);
  refuseIfPersonal(request, written?.text ?? '');
  const expires = request.expires === undefined ? undefined : expiryDate(request.expires);
  const sources = sourcesOf(request, policy, context.home);
  const fleet = request.fleet === false ? undefined : (request.fleet ?? policy.fleet);
  if (fleet === undefined && (request.expect || request.reportOnly || request.machine !== undefined))
    throw usage('No fleet folder is known; name it with --fleet host:FOLDER, or in the policy.');
  const save = (): string | null => (request.export === undefined ? null : exportHelper(request.export));
  const common = { expires: expires ?? null, helper };

  if (sources.length === 0 && !request.reportOnly) {
    if (request.export !== undefined && request.key === undefined)
      return { ...common, fingerprint: null, exported: save(), servers: [], marker: null };
    throw usage('No tree is known; name the one that the key may read, such as studio:/srv/film.');
  }

  const key = await keyOf(request, context.home);
  const reports =
    fleet === undefined ? undefined : { place: fleet, machine: machineOf(request, policy, key) };
  const servers = grantsFor(sources, reports).map((grant) => ({
    ...grant,
    line: authorizedLine(key, grant, { python, helper, expires }),
  }));
  if (reports && request.expect) {
    const { sshConfig = policy.sshConfig, hostKey } = request;
    const mayUseOwnKey = request.key !== undefined;
    await expectMachine(reports, { sshConfig, hostKey, mayUseOwnKey, policy }, context);
  }
  const own = servers.find((server) => server.reports)?.reports;
  const marker = own && { path: posix.join(own.folder, `${own.machine}.expected`), made: !!request.expect };
  return { ...common, fingerprint: key.fingerprint, exported: save(), servers, marker: marker ?? null };
}
