/** CRC-32's polynomial as bytes. Adding a multiple of it to a message leaves the CRC as it was. */
const POLYNOMIAL = [0x41, 0x06, 0x71, 0xdb, 0x01];

/** `data` with five bytes changed, such that any block that holds them all keeps its CRC-32. */
export function withSameCrc(data: Buffer, at: number) {
  const forged = Buffer.from(data);
  POLYNOMIAL.forEach((byte, index) => (forged[at + index] ^= byte));
  return forged;
}
