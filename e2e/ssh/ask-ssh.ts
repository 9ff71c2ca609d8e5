import { resolveHost } from '../../electron/engine/ssh/config.ts';
import type { SshTarget } from '../../electron/engine/ssh/connection.ts';
import { must } from '../rig/process.ts';

/** Ends a config, so that no default that differs between releases of ssh is compared. */
export const NO_DEFAULTS = 'Host *\nIdentityFile /k\nUserKnownHostsFile /u\nGlobalKnownHostsFile /g\n';

const yesNo = (flag: boolean) => (flag ? 'yes' : 'no');
const spell = ({ user, host, port }: SshTarget) =>
  `${user ? `${user}@` : ''}${host.includes(':') ? `[${host}]` : host}${port ? `:${port}` : ''}`;

/** What Lifeboat makes of a config, and what `ssh -G` does, in the same words. */
export async function bothAnswers(file: string, target: SshTarget) {
  const settings = await resolveHost(target, file);
  const { proxy } = settings;
  const ours = {
    hostname: settings.hostName,
    port: String(settings.port),
    user: settings.user,
    identityfile: settings.identityFiles?.join('\n'),
    certificatefile: settings.certificateFiles.join('\n'),
    identitiesonly: yesNo(settings.identitiesOnly),
    batchmode: yesNo(settings.batchMode),
    kbdinteractiveauthentication: yesNo(settings.kbdInteractiveAuthentication),
    hostkeyalias: settings.hostKeyAlias ?? '',
    connecttimeout: String(settings.connectTimeoutSeconds ?? 'none'),
    addressfamily: { 0: 'any', 4: 'inet', 6: 'inet6' }[settings.addressFamily],
    bindaddress: settings.bindAddress ?? '',
    controlpath: settings.controlPath ?? '',
    proxyjump: proxy?.kind === 'jump' ? proxy.hops.map(spell).join() : '',
    proxycommand: proxy?.kind === 'command' ? proxy.line.text : '',
  };

  const flags = [
    ...(target.user ? ['-l', target.user] : []),
    ...(target.port ? ['-p', `${target.port}`] : []),
  ];
  const { stdout } = await must('ssh', ['-TG', '-F', file, ...flags, target.host, 'lifeboat']);
  const said = (key: string) =>
    [...stdout.matchAll(new RegExp(`^${key} (.*)`, 'gm'))].map((match) => match[1]).join('\n');
  const theirs = Object.fromEntries(Object.keys(ours).map((key) => [key, said(key)]));
  const knownHosts = `${said('userknownhostsfile')} ${said('globalknownhostsfile')}`;
  return {
    ours: { ...ours, knownHosts: settings.knownHostsFiles.join(' ') },
    theirs: { ...theirs, knownHosts },
  };
}
