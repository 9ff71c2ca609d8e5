import { join } from 'node:path';
import type { Account, Manager } from './manager.ts';

const UNIT = 'lifeboat.service';

/** systemd expands % and $ even inside quotes. */
const word = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;

function unit(command: string[], isSystem: boolean): string {
  // systemd takes no quote or backslash in a program's own path, and would not undo a doubled $ there.
  const launcher = /["'\\$]/.test(command[0] ?? '') ? ['/usr/bin/env'] : [];
  return `[Unit]
Description=Lifeboat, which keeps mirrors up to date
${isSystem ? 'Wants=network-online.target\nAfter=network-online.target\n' : ''}
[Service]
${isSystem ? 'User=root\n' : ''}ExecStart=${[...launcher, ...command].map(word).join(' ')}
Restart=on-failure
RestartSec=30
# Only Lifeboat is told to stop, so that it can end its connections in good order.
KillMode=mixed

[Install]
WantedBy=${isSystem ? 'multi-user' : 'default'}.target
`;
}

export function systemd({ id, name, configHome, systemRoot }: Account): Manager {
  const isSystem = id === '0';
  const scope = isSystem ? [] : ['--user'];
  const control = (...words: string[]): string[] => ['systemctl', ...scope, ...words];
  const linger = {
    command: ['loginctl', '--no-ask-password', 'enable-linger', name],
    optional: true,
    advice: `It runs only while ${name} is logged in, until you run: sudo loginctl enable-linger ${name}`,
  };
  const advice = isSystem
    ? 'Without systemd, have your own supervisor run "lifeboat serve".'
    : `Log in as ${name} directly, not through su or sudo, on a system that runs systemd.`;
  return {
    name: 'systemd',
    file: isSystem ? `${systemRoot}/etc/systemd/system/${UNIT}` : join(configHome, 'systemd', 'user', UNIT),
    encoding: 'utf8',
    entry: (command) => unit(command, isSystem),
    start: [
      ...(isSystem ? [] : [linger]),
      { command: control('daemon-reload'), advice },
      { command: control('enable', UNIT) },
      { command: control('restart', UNIT) },
    ],
    stop: [{ command: control('disable', '--now', UNIT), advice }],
    query: control('is-enabled', UNIT),
    notes: [`Its messages: ${['journalctl', ...scope, '-u', UNIT].join(' ')}`],
  };
}
