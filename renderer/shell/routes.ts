/** Screens are addressed by the fragment, so Back and Reload work and the page itself never navigates. */
export const ROUTES = { overview: '#/', add: '#/add', open: '#/open' } as const;

export function go(route: keyof typeof ROUTES): void {
  location.hash = ROUTES[route];
}
