import { hasCode } from '#shared/errors.ts';
import type { ByteSource } from '../../delta/blocks.ts';
import type { DraftOrder } from './medium.ts';

const NOTHING: ByteSource = { size: 0, read: () => Promise.resolve(Buffer.alloc(0)) };

/** Offers `attempt` each copy of the right size. One that cannot be read to its end is passed over. */
export function tryCopies(
  { entry, supply, meter }: Pick<DraftOrder, 'entry' | 'supply' | 'meter'>,
  attempt: (copy: ByteSource) => Promise<boolean>,
): Promise<boolean> {
  if (entry.size === 0) return attempt(NOTHING);
  return supply(async (copy) => {
    const read = async (offset: number, length: number): Promise<Buffer> => {
      await meter.breathe();
      return copy.read(offset, length);
    };
    try {
      return copy.size === entry.size && (await attempt({ size: copy.size, read }));
    } catch (error) {
      if (hasCode(error, 'disk-error')) return false;
      throw error;
    }
  });
}
