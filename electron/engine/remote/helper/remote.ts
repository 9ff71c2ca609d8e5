import type { Duplex } from 'node:stream';
import type { ByteReader } from '../../bytes.ts';
import { sum } from '../../collections.ts';
import { answerLength, lengthOf, type Question } from '../../delta/blocks.ts';
import { type Hash, HASH_BYTES } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import { readRecord } from '../../tree/codec.ts';
import type { FileEntry, LocatedFile } from '../../tree/entry.ts';
import { fromText, ROOT } from '../../tree/names.ts';
import { ListingGate } from '../listing.ts';
import { MAX_DEPTH, MAX_NAME_BYTES, MAX_SPECIALS, protocolError } from '../remote.ts';
import type { Computer, Delivery, Miss, Scan, ScanRequest, ServerRemote, Want } from '../remote.ts';
import { Dealer, readMiss } from './delivery.ts';
import { Descent, MAX_LISTING_BYTES } from './descent.ts';
import { effortFor, isThin, type Speed } from './effort.ts';
import { readFacts } from './facts.ts';
import { applyHints, readSummary } from './hints.ts';
import { HELPER, launch } from './launch.ts';
import { FileRequest, Numbering } from './requests.ts';
import { type Operation, PROTOCOL_VERSION, Session } from './session.ts';
import { guessFromSketch } from './sketch.ts';

const MAX_REFRESH_BYTES = 512;

const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

/** The input and output of the bootstrap command, whatever carries them. */
export interface Pipe {
  stream: Duplex;
  whyClosed: () => Promise<Error>;
  close: () => Promise<unknown>;
}

/** Undefined if the program did not come up. */
export async function startSession(
  { stream, whyClosed }: Pipe,
  program: string,
  path: string,
  meter: Meter,
): Promise<Session | undefined> {
  const launched = await launch(stream, program);
  if (!launched) return undefined;
  const { inbox, isConfined } = launched;
  inbox.onHeard = (bytes) => (meter.heard += bytes);
  return new Session(stream, inbox, path, whyClosed, { isConfined, isForWriting: program !== HELPER });
}

/** A tree reached through `helper.py`. */
export class HelperRemote implements ServerRemote, Computer {
  readonly transport = 'helper';
  readonly computer = this;
  protected readonly opened: Promise<ByteReader>;
  private numbering: Numbering | undefined;

  protected constructor(
    readonly session: Session,
    protected readonly path: string,
    private readonly meter: Meter,
    readonly close: () => Promise<unknown>,
  ) {
    // Not awaited, so that the scan shares its round trip. If it fails, so does every later request.
    this.opened = session.ask('open', json({ version: PROTOCOL_VERSION, root: fromText(path) }), 1);
    this.opened.catch(() => undefined);
  }

  /** Undefined if the helper did not come up. */
  static async start(pipe: Pipe, path: string, meter: Meter): Promise<HelperRemote | undefined> {
    const session = await startSession(pipe, HELPER, path, meter);
    return session && new HelperRemote(session, path, meter, pipe.close);
  }

  get isConfined(): boolean {
    return this.session.traits.isConfined === true;
  }

  get isLineThin(): boolean {
    return isThin(this.speed);
  }

  async check(): Promise<void> {
    await this.opened;
  }

  async scan(request: ScanRequest): Promise<Scan> {
    const { trees, known, since = '', excludes, maxPathBytes } = request;
    const limits = {
      maxPathBytes,
      maxNameBytes: MAX_NAME_BYTES,
      maxDepth: MAX_DEPTH,
      maxSpecials: MAX_SPECIALS,
    };
    const options = json({ ...limits, since, stamp: known.tree.stamp, excludes: excludes.rules });
    let counted = 0;
    const answer = await this.session.ask('scan', options, MAX_LISTING_BYTES, (files) => {
      this.meter.add(files - counted, 0);
      counted = files;
    });
    const facts = readFacts(answer);
    const root = readRecord(answer);
    if (root.kind !== 'folder' || root.name !== ROOT) throw protocolError('a root that is not a folder');
    const summary = readSummary(answer);

    const guess =
      request.likeness && !since
        ? await guessFromSketch(this.session, request, request.likeness)
        : applyHints(answer, known.tree, trees, new ListingGate(request));
    const descent = new Descent(this.session, trees, new ListingGate(request), known.tree.files === 0);
    await descent.resolve(root, summary, guess);
    this.numbering = new Numbering(trees, root);
    return { ...facts, root };
  }

  hash(files: LocatedFile[]): Promise<({ hash: Hash } | Miss)[]> {
    return this.askEach('hash', files, HASH_BYTES, (answer) => ({ hash: answer.text(HASH_BYTES, 'hex') }));
  }

  refresh(files: LocatedFile[]): Promise<(FileEntry | Miss)[]> {
    return this.askEach('refresh', files, MAX_REFRESH_BYTES, (answer, { entry: old }) => {
      const entry = readRecord(answer);
      if (entry.kind !== 'file' || entry.name !== old.name)
        throw protocolError('another file than was asked for');
      return { ...entry, stamp: answer.u32(), alias: old.alias };
    });
  }

  async hashGroups(groups: LocatedFile[][]): Promise<Hash[]> {
    const request = this.request();
    for (const group of groups) {
      request.varint(group.length);
      for (const file of group) request.file(file);
    }
    const answer = await this.session.ask('hashGroups', request.view(), groups.length * HASH_BYTES);
    return groups.map(() => answer.text(HASH_BYTES, 'hex'));
  }

  async hashBlocks(questions: { file: LocatedFile; question: Question }[]): Promise<(Buffer | undefined)[]> {
    const request = this.request();
    for (const { file, question } of questions) {
      request.file(file).varint(Math.log2(question.blockSize)).varint(question.width);
      request.ranges(question.ranges, file.entry.size);
    }
    const limit = sum(questions, ({ question }) => 1 + answerLength(question));
    const answer = await this.session.ask('hashBlocks', request.view(), limit);
    return questions.map(({ question }) =>
      readMiss(answer) ? undefined : answer.bytes(answerLength(question)),
    );
  }

  async read(wants: Want[], { prove }: { prove: boolean }): Promise<Delivery> {
    const bytes = sum(wants, (want) => lengthOf(want.ranges));
    const request = this.request().varint(Number(prove)).varint(effortFor(bytes, this.speed));
    for (const { file, ranges } of wants) request.file(file).ranges(ranges, file.entry.size);
    const dealer = new Dealer(wants);
    return dealer.finish(await this.session.stream('read', request.view(), dealer), prove);
  }

  private get speed(): Speed {
    const { rate, roundTripMs, leastRate } = this.session.frames.gauge;
    const limit = this.meter.limit();
    return { rate: limit ? Math.min(limit, rate ?? limit) : rate, roundTripMs, leastRate };
  }

  private request(): FileRequest {
    if (!this.numbering) throw new Error('files were asked for before a scan');
    return new FileRequest(this.numbering);
  }

  private async askEach<Answer>(
    operation: Operation,
    files: LocatedFile[],
    bytesEach: number,
    readOne: (answer: ByteReader, file: LocatedFile) => Answer,
  ): Promise<(Answer | Miss)[]> {
    if (files.length === 0) return [];
    const request = this.request();
    for (const file of files) request.file(file);
    const answer = await this.session.ask(operation, request.view(), files.length * (1 + bytesEach));
    return files.map((file) => readMiss(answer) ?? readOne(answer, file));
  }
}
