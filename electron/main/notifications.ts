import { Notification } from 'electron';
import { type Alert, alertRoute, withoutTags } from '#shared/api/alerts.ts';
import { builtFile } from '../service/built-files.ts';
import { showWindow } from './window.ts';

interface Message {
  title: string;
  body: string;
  route: string;
  /** A newer message with the same subject replaces this one. */
  subject?: string;
  /** In place of opening the window at `route`. */
  onClick?(): void;
}

/** A notification that has been collected no longer answers a click. */
const showing = new Map<string, Notification>();

/** Where the system will not show it, the window opens instead, without taking the keyboard. */
export function notify({ title, body, route, subject = title, onClick }: Message): void {
  const fallBack = (): void => showWindow(route, { quietly: true });
  if (!Notification.isSupported()) return fallBack();
  const notification = new Notification({
    title,
    body: withoutTags(body),
    icon: builtFile('renderer/icon.png'),
    timeoutType: 'never',
  });
  notification.on('click', onClick ?? (() => showWindow(route)));
  notification.on('failed', fallBack);
  showing.get(subject)?.close();
  showing.set(subject, notification);
  notification.show();
}

export function announce(alert: Alert): void {
  const { title, message, mirror, kind } = alert;
  notify({ title, body: message, route: alertRoute(alert), subject: `${mirror}/${kind}` });
}
