import type { AnyAuthMethod, Prompt } from 'ssh2';
import { printable } from '#shared/format.ts';
import type { SecretRequest } from '#shared/secrets.ts';
import type { AskSecret } from '../caller.ts';
import type { HostSettings } from './config.ts';
import { accountOf } from './keys/dialling.ts';
import { allows } from './keys/identities.ts';
import { answersRefused, nobodyToAsk, noneGiven } from './keys/wording.ts';
import { MOST_QUESTIONS, shortPrompt } from './question.ts';

type Method = (typeof METHODS)[number];

/** In the order that `ssh` tries them. */
const METHODS = ['keyboard-interactive', 'password'] as const;

/** Only a plain request for the password may be answered from memory, so anything doubtful counts as a code. */
export function kindOfPrompt({ prompt, echo }: Prompt): 'password' | 'code' {
  const words = prompt.replace(/\S*@\S*/g, '');
  const isOther = /one.?time|otp|oath|token|code|\bnew\b|factor|\bpin\b/i.test(words);
  return !echo && /password/i.test(words) && !isOther ? 'password' : 'code';
}

/** The ways in that need a person: a password, and a server's own questions, such as for a one-time code. */
export class TypedSignIn {
  /** Why these did not get in, once one has been tried. */
  obstacle: string | undefined;
  readonly accepted = new Set<SecretRequest['kind']>();
  private underWay: { method: Method; answered: SecretRequest['kind'][] } | undefined;
  /** OpenSSH offers keyboard-interactive even where it has nothing to ask. */
  private readonly mute = new Set<Method>();
  private refusals = 0;
  private questions = 0;

  constructor(
    private readonly settings: HostSettings,
    private readonly askSecret: AskSecret | undefined,
    /** The protocol has no way to decline a question but to hang up. */
    private readonly hangUp: () => void,
  ) {}

  get hasBegun(): boolean {
    return this.questions > 0;
  }

  /** An answer has gone to the server, which has not said what it makes of it. */
  get awaitsVerdict(): boolean {
    return !!this.underWay?.answered.length;
  }

  /** Takes the server's word on the last attempt, if that was one of these. */
  settle(accepted: boolean): void {
    const attempt = this.underWay;
    this.underWay = undefined;
    if (!attempt) return;
    if (attempt.answered.length === 0) this.mute.add(attempt.method);
    else if (!accepted) this.refusals++;
    else {
      [this.refusals, this.obstacle] = [0, undefined];
      for (const kind of attempt.answered) this.accepted.add(kind);
    }
  }

  /** How many of the server's tries a person may need. */
  triesWanted(serverMethods: string[]): number {
    return this.askSecret && this.methodAmong(serverMethods) ? this.settings.numberOfPasswordPrompts : 0;
  }

  async next(serverMethods: string[]): Promise<AnyAuthMethod | false> {
    const method = this.methodAmong(serverMethods);
    if (!method || this.refusals >= this.settings.numberOfPasswordPrompts) return false;
    const { alias, user: username } = this.settings;
    if (!this.askSecret) {
      // Where a key would do, what is wrong with the keys is the more useful thing to say.
      if (serverMethods.includes('publickey') && allows(this.settings, 'publickey')) return false;
      this.obstacle = nobodyToAsk(alias);
      return false;
    }
    this.underWay = { method, answered: [] };
    if (method === 'password') {
      const password = await this.ask('password');
      return password !== undefined && { type: method, username, password };
    }
    return {
      type: method,
      username,
      prompt: (_title, instructions, _language, prompts, finish) =>
        void this.answer(instructions, prompts).then(
          (answers) => (answers ? finish(answers) : this.hangUp()),
          this.hangUp,
        ),
    };
  }

  private methodAmong(serverMethods: string[]): Method | undefined {
    const order = this.settings.preferredAuthentications ?? [];
    return METHODS.filter(
      (name) => serverMethods.includes(name) && allows(this.settings, name) && !this.mute.has(name),
    ).sort((one, other) => order.indexOf(one) - order.indexOf(other))[0];
  }

  private async answer(instructions: string, prompts: Prompt[]): Promise<string[] | undefined> {
    const answers: string[] = [];
    for (const prompt of prompts) {
      const answer = await this.ask(kindOfPrompt(prompt), `${instructions} ${prompt.prompt}`);
      if (answer === undefined) return undefined;
      answers.push(answer);
    }
    return answers;
  }

  private async ask(kind: 'password' | 'code', serverWords = ''): Promise<string | undefined> {
    const { alias, user } = this.settings;
    // A server may ask again within one attempt, and memory must not give the same answer twice.
    const retry = this.refusals > 0 || (kind === 'password' && !!this.underWay?.answered.includes(kind));
    const quoted = shortPrompt(serverWords);
    const prompt = printable(kind === 'code' ? `${alias} asks: ${quoted}` : `Password for ${user}@${alias}`);
    if (!retry) this.obstacle = noneGiven(alias, kind);
    if (++this.questions > MOST_QUESTIONS) return undefined;
    const answer = await this.askSecret?.({ kind, subject: accountOf(this.settings), prompt, retry });
    if (answer === undefined) return undefined;
    this.underWay?.answered.push(kind);
    // Said now, since a server may refuse by hanging up.
    this.obstacle = answersRefused(alias, user, this.underWay?.answered ?? []);
    return answer;
  }
}
