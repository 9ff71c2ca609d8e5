import { hierarchy, treemap } from 'd3-hierarchy';
import type { Region } from '#shared/api/mirror.ts';
import { formatBytes, formatCount, plural } from '#shared/format.ts';

export type Measure = 'files' | 'bytes';

export interface Tile {
  region: Region;
  /** The folders from the mapped one down to this, as far as they can be entered. */
  path: string[];
  /** It has a heading, with other tiles beneath. */
  group: boolean;
  lostShare: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

const HEADING = 22;
const LEAST_GROUP = { width: 48, height: 2.5 * HEADING };

export const nameOf = ({ kind, name }: Region): string => (kind === 'files' ? 'Loose files' : name);

export function lostShare(region: Region, measure: Measure): number {
  return (measure === 'files' ? region.lostFiles : region.lostBytes) / (region[measure] || 1);
}

export function describeLoss({ files, bytes, lostFiles, lostBytes }: Region, measure: Measure): string {
  if (lostFiles === 0) return measure === 'files' ? plural(files, 'file') : formatBytes(bytes);
  const lost = measure === 'files' ? formatCount(lostFiles) : formatBytes(lostBytes);
  return `${lost} of ${measure === 'files' ? formatCount(files) : formatBytes(bytes)} lost`;
}

/** Parents come before their parts. A folder too small for a heading is drawn whole. */
export function layTiles(map: Region, measure: Measure, width: number, height: number): Tile[] {
  function lay(
    parent: Region,
    box: Pick<Tile, 'left' | 'top' | 'width' | 'height'>,
    above: string[],
  ): Tile[] {
    const top = parent === map;
    const root = hierarchy(parent, (region) => (region === parent ? region.parts : undefined))
      .sum((region) => (region === parent ? 0 : region[measure]))
      .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const laid = treemap<Region>()
      .size([box.width, box.height])
      .paddingInner(top ? 8 : 2)
      .round(true)(root);
    return (laid.children ?? []).flatMap(({ data: region, x0, y0, x1, y1 }) => {
      const own = { left: box.left + x0, top: box.top + y0, width: x1 - x0, height: y1 - y0 };
      if (own.width <= 0 || own.height <= 0) return [];
      const path = region.kind === 'folder' ? [...above, region.name] : above;
      const roomy = own.width >= LEAST_GROUP.width && own.height >= LEAST_GROUP.height;
      const group = roomy && region.parts.some(({ kind }) => kind === 'folder');
      const tile = { region, path, group, lostShare: lostShare(region, measure), ...own };
      if (!group) return [tile];
      return [tile, ...lay(region, { ...own, top: own.top + HEADING, height: own.height - HEADING }, path)];
    });
  }
  return lay(map, { left: 0, top: 0, width, height }, []);
}
