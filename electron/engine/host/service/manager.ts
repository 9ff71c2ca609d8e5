/** The account that the service is for, and where its system keeps things. */
export interface Account {
  name: string;
  /** Its number, or on Windows its SID. */
  id: string;
  userHome: string;
  /** Lifeboat's per-user folder. */
  home: string;
  configHome: string;
  /** What the system's own paths begin with: nothing. */
  systemRoot: string;
}

export interface Step {
  command: string[];
  /** What to tell the person if it fails. */
  advice?: string;
  /** Its failure is no failure of the whole. */
  optional?: boolean;
}

/** One system's way of keeping a program running. */
export interface Manager {
  name: 'systemd' | 'launchd' | 'Task Scheduler';
  file: string;
  encoding: 'utf8' | 'utf16le';
  /** The file's text, for an entry that runs `command`. */
  entry(command: string[]): string;
  /** After the file is written. They also replace an entry that is running. */
  start: Step[];
  /** Before the file is deleted. */
  stop: Step[];
  /** It succeeds if the system knows the entry. */
  query: string[];
  /** When it runs, and where its messages go. */
  notes: string[];
}

export const xmlText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
