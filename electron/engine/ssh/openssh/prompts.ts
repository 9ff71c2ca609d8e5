import { printable } from '#shared/format.ts';
import type { SecretRequest } from '#shared/secrets.ts';
import type { AskSecret } from '../../caller.ts';
import type { HostSettings } from '../config.ts';
import { accountOf } from '../keys/dialling.ts';
import { answersRefused, noneGiven, stillLocked } from '../keys/wording.ts';
import { MOST_QUESTIONS, shortPrompt } from '../question.ts';
import { kindOfPrompt } from '../typed-sign-in.ts';
import type { Prompt } from './bridge.ts';

const TRIES = 3;

type Question = Omit<SecretRequest, 'retry'>;
type Server = Pick<HostSettings, 'alias' | 'user' | 'hostName' | 'port' | 'hostKeyAlias'>;

/**
 * What ssh's prompt asks for, or undefined if it is not for a person to answer. Before the server has proved its
 * key, a prompt comes from an ssh inside ProxyCommand, which must never be given this server's password.
 */
export function readPrompt({ prompt, style }: Prompt, server: Server, isOwn: boolean): Question | undefined {
  const { alias, user } = server;
  const tidy = (text: string): string => printable(shortPrompt(text));
  const account = accountOf(server);
  if (style === 'none') {
    const words =
      prompt.startsWith('Confirm user presence') && `Touch your security key to sign in to ${alias}`;
    return { kind: 'notice', subject: account, prompt: tidy(words || prompt) };
  }
  // A yes to an inner ssh would write a host key to the user's known_hosts.
  if (style === 'confirm' || /^(The authenticity of host|Warning: the \S+ host key)/.test(prompt))
    return undefined;

  const file = /^Enter passphrase for key '(.*)': $/s.exec(prompt)?.[1];
  if (file) return { kind: 'passphrase', subject: file, prompt: `Passphrase for ${printable(file)}` };
  // A PIN counts as a code, and so is never tried from memory: a few wrong ones lock a token.
  if (/^Enter PIN for /.test(prompt)) return { kind: 'code', subject: account, prompt: tidy(prompt) };

  const [, marked, words = prompt] = /^\((.+?@\S+)\) (.*)$/s.exec(prompt) ?? [];
  const named = marked ?? /^(.+)'s password: $/.exec(prompt)?.[1];
  const subject = isOwn ? account : `${named ?? 'a proxy'} on the way to ${account}`;
  const isPassword = named && (!marked || kindOfPrompt({ prompt: words, echo: false }) === 'password');
  return isPassword
    ? { kind: 'password', subject, prompt: tidy(`Password for ${isOwn ? `${user}@${alias}` : named}`) }
    : { kind: 'code', subject, prompt: `${tidy(isOwn ? alias : (named ?? 'A proxy'))} asks: ${tidy(words)}` };
}

/** Puts one ssh process's prompts to a person, and can say why they did not get it in. */
export class Prompts {
  obstacle: string | undefined;
  waiting = 0;
  private readonly asked: string[] = [];
  private readonly given = new Set<string>();

  constructor(
    private readonly server: Server,
    private readonly askSecret: AskSecret | undefined,
    /** Declined, ssh would send an empty password, which counts against the account. So it is stopped instead. */
    private readonly giveUp: () => void,
  ) {}

  /** What was typed so far got through. */
  noteAccepted(): void {
    this.obstacle = undefined;
    this.given.clear();
  }

  async answer(prompt: Prompt, isOwn: boolean, withdrawn: AbortSignal): Promise<string | undefined> {
    const question = readPrompt(prompt, this.server, isOwn);
    if (!question) return undefined;
    const { kind, subject } = question;
    const tries = kind === 'notice' ? 0 : this.asked.filter((earlier) => earlier === question.prompt).length;
    const mayAsk = this.asked.push(question.prompt) <= MOST_QUESTIONS && tries < TRIES;
    this.waiting++;
    const asking = mayAsk ? this.askSecret?.({ ...question, retry: tries > 0 }, withdrawn) : undefined;
    const answer = await asking?.catch(() => undefined);
    this.waiting--;
    if (withdrawn.aborted) return undefined;

    const { alias, user } = this.server;
    if (kind === 'passphrase') {
      // After a wrong one ssh asks again, unless that was the last try.
      const mayBeLocked = !answer || tries === TRIES - 1;
      this.obstacle = mayBeLocked ? stillLocked(subject, this.askSecret !== undefined) : undefined;
    } else if (answer === undefined) {
      if (kind === 'notice')
        this.obstacle = `Your security key was not touched; sync from the window or a terminal, and touch it when asked.`;
      else if (this.given.size === 0) this.obstacle = noneGiven(alias, kind);
      this.giveUp();
      // Never answered: the question dies with ssh.
      return new Promise(() => undefined);
    } else if (kind !== 'notice') {
      // Said now, since a server may refuse by hanging up.
      this.obstacle = answersRefused(alias, user, this.given.add(kind));
    }
    return answer;
  }
}
