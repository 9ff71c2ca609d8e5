// The entry point of the utility process.
import { defaultHome } from '../engine/mirror/registry.ts';
import { createService } from '../service/service.ts';
import type { FromService, ToService } from './supervisor.ts';

// The folder watcher uses Electron's own `fs`, which would take a `*.asar` file for a folder and hold it open.
process.noAsar = true;

const service = createService(defaultHome());
const send = (message: FromService): void => process.parentPort.postMessage(message);

service.subscribe((event) => send({ event }));
service.onAlert((alert) => send({ alert }));
process.parentPort.on('message', ({ data }) => {
  const message = data as ToService;
  if ('power' in message) service.machine.setPower(message.power);
  else if ('woke' in message) service.machine.woke();
  else void service.call(message.name, message.input).then((result) => send({ id: message.id, result }));
});
// The tray has been showing "unknown" if this is a restart.
send({ event: { name: 'changed' } });

// A utility process only warns of these. Dying instead gets a sound service from the supervisor.
process.on('unhandledRejection', (error) => {
  console.error(error);
  process.exit(1);
});
