/** Reads little-endian fields. Running past the end throws what `malformed` makes, so no length is trusted. */
export class ByteReader {
  offset = 0;

  constructor(
    readonly buffer: Buffer,
    readonly malformed: (what: string) => Error,
  ) {}

  get done(): boolean {
    return this.offset >= this.buffer.length;
  }

  /** Steps over `length` bytes and returns where they start. */
  skip(length: number): number {
    if (length > this.buffer.length - this.offset) throw this.malformed('data that ends too soon');
    this.offset += length;
    return this.offset - length;
  }

  u8(): number {
    return this.buffer.readUInt8(this.skip(1));
  }

  u32(): number {
    return this.buffer.readUInt32LE(this.skip(4));
  }

  varint(): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw this.malformed('a number that never ends');
  }

  bytes(length: number): Buffer {
    return this.buffer.subarray(this.skip(length), this.offset);
  }

  text(length: number, encoding: 'latin1' | 'hex'): string {
    return this.buffer.toString(encoding, this.skip(length), this.offset);
  }
}

/** Up to this length, a loop costs less than a call into Node. */
const SHORT_TEXT = 48;

export class ByteWriter {
  buffer: Buffer;
  length = 0;

  constructor(expectedBytes = 1024) {
    this.buffer = Buffer.allocUnsafe(expectedBytes);
  }

  /** Makes room for `length` bytes and returns where they start. `buffer` may be a new one afterwards. */
  reserve(length: number): number {
    if (this.length + length > this.buffer.length) {
      const larger = Buffer.allocUnsafe(2 * this.buffer.length + length);
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    this.length += length;
    return this.length - length;
  }

  u8(value: number): this {
    const at = this.reserve(1);
    this.buffer[at] = value;
    return this;
  }

  u32(value: number): this {
    const at = this.reserve(4);
    this.buffer.writeUInt32LE(value, at);
    return this;
  }

  varint(value: number): this {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.u8((rest % 128) | 128);
    return this.u8(rest);
  }

  bytes(data: Uint8Array): this {
    const at = this.reserve(data.length);
    this.buffer.set(data, at);
    return this;
  }

  text(text: string, encoding: 'latin1' | 'hex'): this {
    const at = this.reserve(encoding === 'hex' ? text.length / 2 : text.length);
    const { buffer } = this;
    if (encoding === 'hex' || text.length > SHORT_TEXT) buffer.write(text, at, encoding);
    else for (let index = 0; index < text.length; index++) buffer[at + index] = text.charCodeAt(index);
    return this;
  }

  /** What has been written, valid until the next write. */
  view(): Buffer {
    return this.buffer.subarray(0, this.length);
  }
}
