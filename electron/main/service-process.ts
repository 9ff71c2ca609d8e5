// The entry point of the utility process.
import { defaultHome } from '../engine/mirror/registry.ts';
import { createService } from '../service/service.ts';
import type { FromService, ToService } from './supervisor.ts';

const service = createService(defaultHome());
const send = (message: FromService): void => process.parentPort.postMessage(message);

service.subscribe((event) => send({ event }));
process.parentPort.on('message', ({ data }) => {
  const { id, name, input } = data as ToService;
  void service.call(name, input).then((result) => send({ id, result }));
});

// A utility process only warns of these. Dying instead gets a sound service from the supervisor.
process.on('unhandledRejection', (error) => {
  console.error(error);
  process.exit(1);
});
