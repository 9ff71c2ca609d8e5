import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { builtFile } from '../built-files.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Sent with every answer, on loopback and under Electron alike. */
export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

export interface Page {
  type: string;
  body: Uint8Array<ArrayBuffer>;
}

/** The built renderer by address. It is read once, so no request ever names a path on disk. */
export function loadPages(): Map<string, Page> {
  const folder = builtFile('renderer');
  return new Map(
    readdirSync(folder).map((name) => [
      name === 'index.html' ? '/' : `/${name}`,
      {
        type: CONTENT_TYPES[extname(name)] ?? 'application/octet-stream',
        body: new Uint8Array(readFileSync(join(folder, name))),
      },
    ]),
  );
}
