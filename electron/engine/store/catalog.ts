// The index of the records: snapshots, and one row for each version of each folder.
import { hasCode, LifeboatError, unlessFaulty } from '#shared/errors.ts';
import { type Hash, sha256 } from '../hash.ts';
import { decodeTree, digestsOf, EMPTY_BODY, EMPTY_TREE } from '../tree/codec.ts';
import { superseded } from '../tree/diff.ts';
import { type Entry, hashOf } from '../tree/entry.ts';
import { movedFolders } from '../tree/moves.ts';
import { type BytePath, fromBuffer, toBuffer } from '../tree/names.ts';
import type { TreeStore } from '../tree/trees.ts';
import { type Blob, readHeader, readTrees } from './records.ts';
import { rootOf, type Snapshot, snapshotSchema } from './snapshot.ts';
import { type Database, IN_MEMORY, inSqlite, openDatabase, sqliteName } from './sqlite.ts';

/** A rollback journal, unlike a write-ahead log, opens on a read-only disk. Its locks last only for a commit. */
const BUSY_TIMEOUT_MS = 60_000;
const SCHEMA = `
  PRAGMA catalog.page_size = 16384;
  PRAGMA catalog.auto_vacuum = FULL;
  CREATE TABLE IF NOT EXISTS catalog.trees (id BLOB NOT NULL UNIQUE, shape BLOB, stamp BLOB, body BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS catalog.trees_by_shape ON trees (shape);
  CREATE INDEX IF NOT EXISTS catalog.trees_by_stamp ON trees (stamp);
  CREATE TABLE IF NOT EXISTS catalog.snapshots (number INTEGER PRIMARY KEY, json TEXT NOT NULL, checksum TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS catalog.versions (hash BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, path BLOB NOT NULL);`;

/** A sync passes over the whole tree two or three times. This holds one of some 150,000 files. */
const REMEMBERED_BYTES = 16 << 20;
/** Reading a folder this large again, while the last copy is still in memory, only piles up copies. */
const HUGE_BYTES = 1 << 20;

type Value = Uint8Array | string | number;
type Statement = ReturnType<Database['prepare']>;

const bytesOf = (hex: string): Buffer => Buffer.from(hex, 'hex');
const damaged = (what: string): LifeboatError =>
  new LifeboatError('store-damaged', `The catalog has lost ${what}; run verify --repair to rebuild it.`);

/** In a damaged row, a column can have any type. */
function asBuffer(blob: unknown): Buffer {
  if (!(blob instanceof Uint8Array)) throw damaged('a row');
  return Buffer.from(blob.buffer, blob.byteOffset, blob.length);
}

/** SQLite takes some damage for a file that it cannot open or write. Whatever the cause, a new file is the cure. */
function inCatalog<Result>(path: BytePath, calls: () => Result): Result {
  try {
    return inSqlite(path, calls);
  } catch (error) {
    throw hasCode(error, 'disk-error') ? new LifeboatError('store-damaged', error.message) : error;
  }
}

export class Catalog implements TreeStore {
  private readonly statements = new Map<string, Statement>();
  private readonly remembered = new Map<Hash, Buffer>();
  private rememberedBytes = 0;
  private readonly huge = new Map<Hash, WeakRef<Buffer>>();

  private constructor(
    private database: Database,
    private readonly path: BytePath,
    private readonly isWriter: boolean,
  ) {}

  /** `temporary` makes a private one, which vanishes when closed, for a mirror whose own cannot be used. */
  static open(path: BytePath, how: 'write' | 'read' | 'temporary'): Catalog {
    return inCatalog(path, () => {
      // A closed connection keeps its own file open until its statements are collected. One that is attached to it
      // can be let go at once.
      const database = openDatabase(IN_MEMORY, { readOnly: how === 'read', timeout: BUSY_TIMEOUT_MS });
      const catalog = new Catalog(database, path, how === 'write');
      try {
        catalog.run('ATTACH ? AS catalog', how === 'temporary' ? '' : sqliteName(path));
        if (how !== 'read' && catalog.applied() === 0) database.exec(SCHEMA);
        return catalog;
      } catch (error) {
        catalog.close();
        throw error;
      }
    });
  }

  close(): void {
    if (!this.database.isOpen) return;
    try {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      // It fails if nothing was attached, or if the file can no longer be read. Neither should hide the first fault.
      unlessFaulty(() => this.run('DETACH catalog'));
    } finally {
      this.database.close();
    }
  }

  /** Has `replace` put a new file in this one's place, and carries on with that, for all who hold this object. */
  reopen(replace: () => Catalog): void {
    this.close();
    this.statements.clear();
    this.database = replace().database;
  }

  /** The number of the last record that it holds. */
  applied(): number {
    return this.rows<{ user_version: number }>('PRAGMA catalog.user_version')[0]?.user_version ?? 0;
  }

  /** Oldest first. */
  snapshots(): Snapshot[] {
    return this.selectSnapshots('ORDER BY number');
  }

  head(): Snapshot | undefined {
    return this.selectSnapshots('ORDER BY number DESC LIMIT 1')[0];
  }

  has(id: Hash): boolean {
    return id === EMPTY_TREE.id || this.rows('SELECT 1 FROM trees WHERE id = ?', bytesOf(id)).length > 0;
  }

  body(id: Hash): Buffer {
    // Taking and dropping the shared lock is half the cost of a read. Held by the one writer, it blocks nobody.
    if (this.isWriter && !inCatalog(this.path, () => this.database.isTransaction)) this.run('BEGIN');
    const [row] = this.rows<{ body: unknown }>('SELECT body FROM trees WHERE id = ?', bytesOf(id));
    const body = row && asBuffer(row.body);
    if (!body || sha256(body) !== id) throw damaged('the listing of a folder');
    return body;
  }

  read(tree: { id: Hash }): Entry[] {
    return decodeTree(this.encoded(tree));
  }

  encoded({ id }: { id: Hash }): Buffer {
    const known = id === EMPTY_TREE.id ? EMPTY_BODY : (this.remembered.get(id) ?? this.huge.get(id)?.deref());
    if (known) return known;
    const body = this.body(id);
    if (body.length >= HUGE_BYTES) this.huge.set(id, new WeakRef(body));
    else if (this.isWriter && this.rememberedBytes + body.length <= REMEMBERED_BYTES) {
      this.remembered.set(id, body);
      this.rememberedBytes += body.length;
    }
    return body;
  }

  find(digest: 'shape' | 'stamp', value: string): Hash | undefined {
    const sql = `SELECT id FROM trees WHERE ${digest} = ? ORDER BY rowid DESC LIMIT 1`;
    const [row] = this.rows<{ id: unknown }>(sql, bytesOf(value));
    if (!row) return undefined;
    const id = asBuffer(row.id).toString('hex');
    // A damaged index would have a scan take one folder for another.
    if (digestsOf(this.body(id))[digest].toString('hex') !== value) throw damaged('its index');
    return id;
  }

  /** Content that has left its path, most recent first. A hint only: history may no longer hold it. */
  recentVersions(limit: number): { hash: Hash; size: number; path: BytePath }[] {
    const sql = 'SELECT hash, size, path FROM versions ORDER BY rowid DESC LIMIT ?';
    return this.rows<{ hash: unknown; size: number; path: unknown }>(sql, limit).map((row) => ({
      hash: asBuffer(row.hash).toString('hex'),
      size: row.size,
      path: fromBuffer(asBuffer(row.path)),
    }));
  }

  passesOwnCheck(): boolean {
    return (
      this.rows<{ integrity_check: string }>('PRAGMA catalog.integrity_check(1)')[0]?.integrity_check === 'ok'
    );
  }

  /** Takes in, as one transaction, whatever can be read of these records. */
  apply(records: { number: number; path: BytePath }[]): void {
    if (records.length === 0) return;
    if (this.database.isTransaction) this.run('COMMIT');
    this.run('BEGIN IMMEDIATE');
    try {
      for (const { number, path } of records) {
        this.applyOne(path);
        inCatalog(this.path, () => this.database.exec(`PRAGMA catalog.user_version = ${number}`));
      }
      this.run('COMMIT');
    } catch (error) {
      if (this.database.isTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  dropSnapshot(number: number): void {
    this.run('DELETE FROM snapshots WHERE number = ?', number);
  }

  addTree({ id, body }: Blob): void {
    const { shape, stamp } = digestsOf(body);
    this.run('INSERT OR IGNORE INTO trees VALUES (?, ?, ?, ?)', bytesOf(id), shape, stamp, body);
  }

  addSnapshot(snapshot: Snapshot): void {
    const json = JSON.stringify(snapshot);
    this.run('INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)', snapshot.number, json, sha256(json));
  }

  private applyOne(path: BytePath): void {
    const header = readHeader(path);
    if (header?.checkpoint)
      for (const table of ['trees', 'snapshots', 'versions']) this.run(`DELETE FROM ${table}`);
    readTrees(path, (tree) => this.addTree(tree));
    for (const number of header?.dropped ?? []) this.dropSnapshot(number);
    for (const snapshot of header?.snapshots ?? []) {
      const previous = this.head();
      this.addSnapshot(snapshot);
      if (previous) this.noteVersions(previous, snapshot);
    }
  }

  private noteVersions(before: Snapshot, after: Snapshot): void {
    try {
      const [old, now] = [rootOf(this, before), rootOf(this, after)];
      for (const { path, entry } of superseded(this, old, now, movedFolders(this, old, now))) {
        this.run(
          'INSERT OR REPLACE INTO versions VALUES (?, ?, ?)',
          bytesOf(hashOf(entry)),
          entry.size,
          toBuffer(path),
        );
      }
    } catch (error) {
      // One unreadable snapshot must not keep the others from being rebuilt.
      if (!hasCode(error, 'store-damaged')) throw error;
    }
  }

  private selectSnapshots(clause: string): Snapshot[] {
    const rows = this.rows<{ json: unknown; checksum: unknown }>(
      `SELECT json, checksum FROM snapshots ${clause}`,
    );
    return rows.map(({ json, checksum }) => {
      if (typeof json !== 'string' || sha256(json) !== checksum) throw damaged('a snapshot');
      return snapshotSchema.parse(JSON.parse(json));
    });
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private rows<Row>(sql: string, ...values: Value[]): Row[] {
    return inCatalog(this.path, () => this.prepared(sql).all(...values) as Row[]);
  }

  private run(sql: string, ...values: Value[]): void {
    inCatalog(this.path, () => this.prepared(sql).run(...values));
  }
}
