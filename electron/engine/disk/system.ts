// A file of its own, so that a test can stand the disk's code on another system.
export const ON_WINDOWS = process.platform === 'win32';
export const ON_MACOS = process.platform === 'darwin';
