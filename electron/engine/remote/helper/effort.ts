// Chooses how hard the helper compresses: as hard as it can while still keeping the line full.

/** In the helper's order. Each suits lines up to the rate at which a modest server can produce its output. */
const EFFORTS = [
  { name: 'raw', upTo: Infinity },
  { name: 'deflate-1', upTo: 25e6 },
  { name: 'deflate-6', upTo: 7e6 },
  { name: 'lzma-1', upTo: 2.5e6 },
  { name: 'lzma-6', upTo: 200e3 },
] as const;
const [QUICK, STRONG, STRONGEST] = [1, 3, 4] as const;
/** So little is packed in a moment, whatever the line. */
const QUICK_BYTES = { strongest: 256 << 10, strongestIfUnmeasured: 1 << 20, strong: 4 << 20 };
const LAN = { rate: 25e6, roundTripMs: 15 };
/** A line that never did better than this, over whole answers, is taken for a thin one. */
const THIN_RATE = 50e3;
const TELLING_BYTES = 4096;
const REMEMBERED_BYTES = 4 << 20;
/** TCP may hold back the end of a write for this long, waiting for an acknowledgement. */
const DELAYED_ACK_MS = 45;

/** A frame is written in one go, so the time from its first piece to its last is the line's doing. */
export class Gauge {
  /** The quickest answer so far. */
  roundTripMs = Infinity;
  /** The best that any answer did, the server's work included. It tells where no frame was long enough to time. */
  leastRate: number | undefined;
  private bytes = 0;
  private milliseconds = 0;

  /** `bytes` are all that came between a request and the end of its answer. */
  noteAnswer(bytes: number, milliseconds: number): void {
    this.roundTripMs = Math.min(this.roundTripMs, milliseconds);
    const rate = (1000 * bytes) / (milliseconds - this.roundTripMs);
    if (bytes >= TELLING_BYTES && rate < Infinity) this.leastRate = Math.max(this.leastRate ?? 0, rate);
  }

  note(bytes: number, milliseconds: number, isLastPiece = false): void {
    if (isLastPiece && milliseconds < DELAYED_ACK_MS) return;
    const kept = Math.min(1, REMEMBERED_BYTES / (this.bytes + bytes));
    this.bytes = (this.bytes + bytes) * kept;
    this.milliseconds = (this.milliseconds + milliseconds) * kept;
  }

  /** In bytes a second. */
  get rate(): number | undefined {
    return this.bytes < TELLING_BYTES ? undefined : (1000 * this.bytes) / this.milliseconds;
  }
}

export type Speed = Pick<Gauge, 'rate' | 'roundTripMs' | 'leastRate'>;

export function isThin({ rate, leastRate = Infinity }: Speed): boolean {
  return rate === undefined ? leastRate < THIN_RATE : rate <= EFFORTS[STRONGEST].upTo;
}

/** The effort to start a read of this many bytes with. */
export function effortFor(bytes: number, speed: Speed): number {
  const { rate, roundTripMs } = speed;
  if (bytes <= QUICK_BYTES.strongest) return STRONGEST;
  const isSmall = bytes <= QUICK_BYTES.strong;
  if (rate === undefined) {
    if (bytes <= QUICK_BYTES.strongestIfUnmeasured || (isSmall && isThin(speed))) return STRONGEST;
    return !isSmall && roundTripMs < LAN.roundTripMs ? QUICK : STRONG;
  }
  const keepingUp = EFFORTS.findLastIndex(({ upTo }) => rate <= upTo);
  return isSmall && !(rate > LAN.rate && roundTripMs < LAN.roundTripMs)
    ? Math.max(keepingUp, STRONG)
    : keepingUp;
}
