// Electron's login items do nothing on Linux, where a desktop runs the entries in an XDG autostart folder.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

export interface LoginItem {
  isOn(): boolean;
  set(on: boolean): void;
}

/** The Desktop Entry format quotes an argument as a shell would, and then escapes the whole value again. */
function quoted(argument: string): string {
  const inner = argument.replace(/["`$\\]/g, '\\$&');
  return `"${inner.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')}"`;
}

export function autostartFile({ XDG_CONFIG_HOME: chosen }: NodeJS.ProcessEnv): string {
  return join(
    chosen && isAbsolute(chosen) ? chosen : join(homedir(), '.config'),
    'autostart',
    'lifeboat.desktop',
  );
}

export function autostartItem(file: string, command: string[]): LoginItem {
  const entry = [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Lifeboat',
    'Comment=Keeps your mirrors up to date',
    `Exec=${command.map(quoted).join(' ')}`,
    'Terminal=false',
  ];
  return {
    isOn() {
      if (!existsSync(file)) return false;
      // A desktop's own settings switch an entry off with one of these lines.
      return !/^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)/m.test(readFileSync(file, 'utf8'));
    },
    set(on) {
      if (!on) return rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${entry.join('\n')}\n`);
    },
  };
}
