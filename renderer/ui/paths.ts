/** `key` is the path's bytes, for the service; `path` is its text, for people. They have the same slashes. */
export interface Place {
  key: string;
  path: string;
}

export const TOP: Place = { key: '', path: '' };

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const above = ({ key, path }: Place): Place => ({ key: parentOf(key), path: parentOf(path) });

/** From the top down to the place itself. */
export function trailTo(place: Place): Place[] {
  return place.key === '' ? [TOP] : [...trailTo(above(place)), place];
}
