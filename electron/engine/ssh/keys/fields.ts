// SSH's way of laying out keys and messages (RFC 4251, section 5).

export function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** Each value behind its length. */
export function packFields(...values: (Buffer | string)[]): Buffer {
  return Buffer.concat(values.flatMap((value) => [uint32(Buffer.byteLength(value)), Buffer.from(value)]));
}

/** The whole fields from `offset` on. Padding, or a field that is cut short, ends the list. */
export function unpackFields(bytes: Buffer, offset = 0): Buffer[] {
  const fields: Buffer[] = [];
  while (offset + 4 <= bytes.length) {
    const end = offset + 4 + bytes.readUInt32BE(offset);
    if (end > bytes.length) break;
    fields.push(bytes.subarray(offset + 4, end));
    offset = end;
  }
  return fields;
}

/** Whether `key` is an RSA key of fewer bits than RequiredRSASize asks. */
export function isTooShort(key: Buffer, leastBits: number | undefined): boolean {
  const [type, , modulus] = unpackFields(key);
  if (type?.toString() !== 'ssh-rsa' || !modulus) return false;
  return BigInt(`0x0${modulus.toString('hex')}`).toString(2).length < (leastBits ?? 0);
}
