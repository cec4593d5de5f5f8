import { quote } from '../../snapshot/escape.js';
import { formatControl } from '../../snapshot/lines.js';
import { colorName } from './color-names.js';
import { isIcon, statusOf } from './icons.js';
import type { Place } from './place.js';
import { gaugeOf } from './states.js';

/** The markup for something that is shown and has no text, or `''` for an ornament. */
export function describePicture({ element, info, muted }: Place, role: string, name: string, inRow: boolean): string {
  if (name || role !== 'img') return formatControl(role, name) + gaugeOf(element);
  if (!muted && !info.role && !info.hasIconClass)
    return `img hint="${colorName(getComputedStyle(element).backgroundColor)} dot"`;
  const status = !muted && isIcon(element, info) ? statusOf(element, inRow) : undefined;
  if (status === undefined) return '';
  return status ? `img hint=${quote(status)}` : 'img';
}

/** An `<object>` with a page in it is read as a frame. */
export function holdsDocument(element: Element, tag: string): boolean {
  if (tag === 'iframe' || tag === 'frame') return true;
  return tag === 'object' && (element as HTMLObjectElement).contentWindow !== null;
}

/** Scripts cannot look into an `<embed>`, so it is given by its URL, which can be opened. */
export function describeEmbed(embed: HTMLEmbedElement, name: string): string {
  return formatControl('embed', name) + (/^(?:https?|blob):/.test(embed.src) ? ` url=${quote(embed.src)}` : '');
}
