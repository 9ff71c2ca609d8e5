import { LifeboatError } from '#shared/errors.ts';

/** The built-in client cannot do this, and the system's OpenSSH may. It reads as `fallback` where there is no `ssh`. */
export class NeedsOpenSsh extends LifeboatError {
  constructor(
    fallback: LifeboatError,
    /** A few words that follow "for", such as "a user certificate". */
    readonly reason: string,
  ) {
    super(fallback.code, fallback.message, fallback.details);
  }
}
