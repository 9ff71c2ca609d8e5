import { join } from 'node:path';
import { type Account, type Manager, xmlText } from './manager.ts';

const LABEL = 'app.lifeboat.service';
const LAUNCHCTL = '/bin/launchctl';

const string = (text: string): string => `<string>${xmlText(text)}</string>`;

function plist(command: string[], log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join('\n    ')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}

export function launchd({ id, name, userHome, home, systemRoot }: Account): Manager {
  const isSystem = id === '0';
  const domain = isSystem ? 'system' : `gui/${id}`;
  const target = `${domain}/${LABEL}`;
  const folder = isSystem ? `${systemRoot}/Library/LaunchDaemons` : join(userHome, 'Library', 'LaunchAgents');
  const file = join(folder, `${LABEL}.plist`);
  const log = join(home, 'service', 'messages.log');
  const always = 'To run with nobody logged in, add the mirrors and install the service as root.';
  // It fails when the entry is not loaded.
  const unload = { command: [LAUNCHCTL, 'bootout', target], optional: true };
  return {
    name: 'launchd',
    file,
    encoding: 'utf8',
    entry: (command) => plist(command, log),
    start: [
      unload,
      { command: [LAUNCHCTL, 'enable', target], optional: true },
      {
        command: [LAUNCHCTL, 'bootstrap', domain, file],
        ...(!isSystem && { advice: `${name} must be logged in at the screen. ${always}` }),
      },
    ],
    stop: [unload],
    query: [LAUNCHCTL, 'print', target],
    notes: [...(isSystem ? [] : [`It runs while ${name} is logged in. ${always}`]), `Its messages: ${log}`],
  };
}
