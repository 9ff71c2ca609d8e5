import { powerMonitor } from 'electron';
import type { Supervisor } from './supervisor.ts';

/** The service's process has no `powerMonitor` of its own. */
export function reportPower(service: Supervisor): void {
  powerMonitor.on('resume', () => service.woke());
  // Linux has no battery events, so an answer given once would soon be wrong.
  if (process.platform === 'linux') return;
  powerMonitor.on('on-battery', () => service.setPower({ onBattery: true }));
  powerMonitor.on('on-ac', () => service.setPower({ onBattery: false }));
  service.setPower({ onBattery: powerMonitor.isOnBatteryPower() });
}
