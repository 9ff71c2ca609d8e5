// Electron's login items do nothing on Linux, where a desktop runs the entries in an XDG autostart folder.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

export interface LoginItem {
  isOn(): boolean;
  set(on: boolean): void;
}

const escaped = (value: string): string => value.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');

/** The Desktop Entry format quotes an argument as a shell would, and then escapes the whole value again. */
function quoted(argument: string): string {
  const inner = argument.replace(/["`$\\]/g, '\\$&');
  return `"${escaped(inner).replaceAll('%', '%%')}"`;
}

export function autostartFile({ XDG_CONFIG_HOME: chosen }: NodeJS.ProcessEnv): string {
  return join(
    chosen && isAbsolute(chosen) ? chosen : join(homedir(), '.config'),
    'autostart',
    'lifeboat.desktop',
  );
}

export function autostartItem(file: string, program: string, command: string[]): LoginItem {
  // A desktop passes over the entry once this is gone, as after an uninstall.
  const needed = `TryExec=${escaped(program)}`;
  const entry = [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Lifeboat',
    'Comment=Keeps your mirrors up to date',
    needed,
    `Exec=${command.map(quoted).join(' ')}`,
    'Terminal=false',
  ];
  return {
    isOn() {
      if (!existsSync(file)) return false;
      const text = readFileSync(file, 'utf8');
      // A desktop's own settings switch an entry off with one of these lines.
      if (/^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)/m.test(text)) return false;
      // An AppImage that was moved is no longer the program that the entry starts.
      return !/^TryExec=/m.test(text) || text.split('\n').includes(needed);
    },
    set(on) {
      if (!on) return rmSync(file, { force: true });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${entry.join('\n')}\n`);
    },
  };
}
