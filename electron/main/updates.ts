/** Where new versions come from. */
export interface Feed {
  /** Undefined if this version is the newest. */
  newerVersion(): Promise<string | undefined>;
  download(): Promise<unknown>;
  /** Ends the app, or rejects with the app running as before. */
  install(): Promise<never>;
}

export interface Surroundings {
  isAllowed(): boolean;
  /** False, or a rejection, unless it is known that no job runs. */
  isIdle(): Promise<boolean>;
  /** A click on the message accepts. */
  tell(title: string, body: string): void;
  onChange(): void;
}

type Stage = 'none' | 'found' | 'downloading' | 'ready' | 'installing';

/**
 * A person starts both the download, which is large for a slow link, and the restart, at which the system may
 * ask for an administrator: left unanswered, that would leave Lifeboat closed and the mirrors going stale.
 */
export class Updates {
  private stage: Stage = 'none';
  private version = '';

  constructor(
    private readonly feed: Feed,
    private readonly around: Surroundings,
  ) {}

  /** The tray's item. */
  offer(): { label: string; enabled: boolean } | undefined {
    if (this.stage === 'none' || !this.around.isAllowed()) return undefined;
    const verbs = {
      found: 'Download',
      downloading: 'Downloading',
      ready: 'Restart to install',
      installing: 'Installing',
    };
    const enabled = this.stage === 'found' || this.stage === 'ready';
    return { label: `${verbs[this.stage]} Lifeboat ${this.version}`, enabled };
  }

  async check(): Promise<void> {
    if (!this.isLooking() || !this.around.isAllowed()) return;
    // Being offline is ordinary, and the next check will do.
    const version = await this.feed.newerVersion().catch(() => this.version);
    if (!this.isLooking() || (version ?? '') === this.version) return;
    this.version = version ?? '';
    this.enter(version ? 'found' : 'none');
    if (version) this.around.tell(`Lifeboat ${version} is available`, 'Click to download it.');
  }

  /** Takes the next step. The policy is read again, since it may have changed since the offer. */
  async accept(): Promise<void> {
    if (!this.around.isAllowed()) return this.around.onChange();
    if (this.stage === 'found') await this.download();
    else if (this.stage === 'ready') await this.install();
  }

  private async download(): Promise<void> {
    this.enter('downloading');
    try {
      await this.feed.download();
    } catch (error) {
      return this.startOver('The update was not downloaded', error as Error);
    }
    this.enter('ready');
    if (this.offer())
      this.around.tell(`Lifeboat ${this.version} is ready`, 'Click to restart and install it.');
  }

  private async install(): Promise<void> {
    this.enter('installing');
    if (await this.around.isIdle().catch(() => false))
      return this.feed.install().catch((error) => this.startOver('The update was not installed', error));
    this.enter('ready');
    this.around.tell('The update must wait', 'Lifeboat is busy. Click here once its jobs have ended.');
  }

  /** A download that is still whole is not fetched again. */
  private startOver(title: string, error: Error): void {
    this.enter('found');
    this.around.tell(title, `Click to try again. (${error.message.split('\n')[0]})`);
  }

  private isLooking(): boolean {
    return this.stage === 'none' || this.stage === 'found';
  }

  private enter(stage: Stage): void {
    this.stage = stage;
    this.around.onChange();
  }
}
