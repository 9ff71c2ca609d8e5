import type { Attachment } from 'svelte/attachments';

/** Takes the keyboard and a screen reader to something that has just appeared. */
export const takeFocus: Attachment<HTMLElement> = (element) => element.focus();
