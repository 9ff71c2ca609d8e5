/** Where Homebrew, MacPorts and most installers put their programs. */
const MAC_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'];

/**
 * macOS starts an app with only the system's folders on its PATH, so a ProxyCommand or a drill's command that works
 * in a terminal would not be found.
 */
export function widenSearchPath(): void {
  if (process.platform !== 'darwin') return;
  const given = process.env.PATH?.split(':') ?? [];
  process.env.PATH = [...new Set([...given, ...MAC_FOLDERS])].join(':');
}
