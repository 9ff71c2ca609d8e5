import { printable } from '#shared/format.ts';

/** Markup that is safe as it stands. */
export class Html {
  constructor(readonly text: string) {}
}

type Part = Html | string | false | null | undefined | Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  return printable(part || '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Every string that is put in becomes text, so no name can become markup. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(strings.map((text, index) => text + render(parts[index])).join(''));
}
