import { protocol } from 'electron';
import { loadPages, SECURITY_HEADERS } from '../service/web/pages.ts';

const SCHEME = 'lifeboat';

/** A scheme of its own keeps the page from the wide reach that `file:` pages have. */
export const APP_ORIGIN = `${SCHEME}://app`;

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePages(): void {
  const pages = loadPages();
  protocol.handle(SCHEME, (request) => {
    const page = request.url.startsWith(`${APP_ORIGIN}/`) && pages.get(new URL(request.url).pathname);
    if (!page) return new Response(null, { status: 404 });
    return new Response(page.body, { headers: { ...SECURITY_HEADERS, 'content-type': page.type } });
  });
}
