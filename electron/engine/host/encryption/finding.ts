export type Encryption = 'encrypted' | 'plain' | 'unknown';

export interface Finding {
  encryption: Encryption;
  /** How that is known, or why it is not: a clause to put in brackets. */
  detail: string;
}

export const encrypted = (detail: string): Finding => ({ encryption: 'encrypted', detail });
export const plain = (detail: string): Finding => ({ encryption: 'plain', detail });
export const unknown = (detail: string): Finding => ({ encryption: 'unknown', detail });

/** Data that is spread over several devices is only as safe as the worst of them. */
export function weakest(findings: Finding[]): Finding {
  const first = (encryption: Encryption): Finding | undefined =>
    findings.find((finding) => finding.encryption === encryption);
  return first('plain') ?? first('unknown') ?? first('encrypted') ?? unknown('no device was found');
}
