/** Screens are addressed by the fragment, so Back and Reload work and the page itself never navigates. */
export const ROUTES = {
  overview: '#/',
  add: '#/add',
  open: '#/open',
  fleet: '#/fleet',
  computer: '#/computer',
} as const;

export type TabName =
  'held' | 'recover' | 'activity' | 'files' | 'preview' | 'verify' | 'connection' | 'settings';

export function go(route: keyof typeof ROUTES): void {
  location.hash = ROUTES[route];
}

export function mirrorRoute(name: string, tab: TabName): string {
  return `#/mirror/${encodeURIComponent(name)}/${tab}`;
}

export function parseMirrorRoute(route: string): { name: string; tab: string } | undefined {
  const [, name, tab] = /^#\/mirror\/([^/]+)\/([a-z]+)$/.exec(route) ?? [];
  try {
    return name && tab ? { name: decodeURIComponent(name), tab } : undefined;
  } catch {
    return undefined;
  }
}
