import type { Readable } from 'node:stream';

const TEXT_KEPT = 65_536;

/** How far ssh has come. Until `signing-in` the server has not proved its key, and can put nothing in the log. */
export type Stage = 'dialling' | 'agreeing' | 'signing-in' | 'signed-in';

const NEXT: Partial<Record<Stage, [RegExp, Stage]>> = {
  dialling: [/^debug1: Remote protocol version/m, 'agreeing'],
  agreeing: [/^debug1: SSH2_MSG_NEWKEYS received/m, 'signing-in'],
  'signing-in': [/^debug1: Entering interactive session/m, 'signed-in'],
};

const THROUGH_A_MASTER = /^debug1: mux_client_request_stdio_fwd: master session id/m;

/** What one ssh process has logged, which is the only account that it gives of itself. */
export class Transcript {
  stage: Stage = 'dialling';
  /** The end of the log. */
  text = '';
  length = 0;
  hasEnded = false;
  private readonly listeners = new Set<() => void>();

  constructor(log: Readable) {
    log.setEncoding('utf8').on('data', (text: string) => {
      this.length += text.length;
      this.text += text;
      if (this.stage === 'dialling' && THROUGH_A_MASTER.test(this.text)) this.stage = 'signed-in';
      for (let next = NEXT[this.stage]; next?.[0].test(this.text); next = NEXT[this.stage])
        this.stage = next[1];
      this.listeners.forEach((listener) => listener());
      this.text = this.text.slice(-TEXT_KEPT);
    });
    log.on('close', () => {
      this.hasEnded = true;
      this.listeners.forEach((listener) => listener());
    });
  }

  get hasAgreed(): boolean {
    return this.stage === 'signing-in' || this.stage === 'signed-in';
  }

  says(pattern: RegExp): boolean {
    return pattern.test(this.text);
  }

  /** The pattern's first group, from each place that it is found. */
  all(pattern: RegExp): string[] {
    return [...this.text.matchAll(new RegExp(pattern, 'gm'))].map(([, found = '']) => found);
  }

  last(pattern: RegExp): string | undefined {
    return this.all(pattern).at(-1);
  }

  /** The last line that ssh would have shown to a person. */
  get complaint(): string {
    return this.last(/^(?!debug\d|OpenSSH_|Transferred:|Bytes per second)(.+)/) ?? '';
  }

  /** Resolves false if ssh ends first. */
  until(isSo: () => boolean): Promise<boolean> {
    return new Promise((resolve) => {
      const look = (): void => {
        const outcome = isSo();
        if (!outcome && !this.hasEnded) return;
        this.listeners.delete(look);
        resolve(outcome);
      };
      this.listeners.add(look);
      look();
    });
  }

  async ended(): Promise<void> {
    await this.until(() => false);
  }
}
