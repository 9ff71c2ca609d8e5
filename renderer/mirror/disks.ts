import Shield from '@lucide/svelte/icons/shield-check';
import ShieldOff from '@lucide/svelte/icons/shield-off';
import ShieldQuestion from '@lucide/svelte/icons/shield-question-mark';

export const DISK_LOOKS = {
  encrypted: { label: 'Encrypted disk', shape: Shield },
  plain: { label: 'Disk not encrypted', shape: ShieldOff },
  unknown: { label: 'Encryption unknown', shape: ShieldQuestion },
};
