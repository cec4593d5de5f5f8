import type { VerifyChange } from 'tabwarden';
import { element } from './element.js';

/** One of `verify`'s changes. Its button has the change's id as its value. */
export function changeElement(
  { id, findings, pictures, canAccept }: VerifyChange,
  accept: (id: string) => void,
): HTMLElement {
  const figure = (caption: string, png: string | undefined): HTMLElement[] => {
    const image = element('img', { alt: caption, src: png ? `data:image/png;base64,${png}` : '' });
    return png ? [element('figure', {}, element('figcaption', {}, caption), image)] : [];
  };
  return element(
    'article',
    {},
    ...findings.flatMap(({ kind, places, lines }) => [
      element('h3', {}, `${places.join('; ')} (${kind})`),
      element('pre', {}, lines.join('\n')),
    ]),
    canAccept
      ? element('p', {}, element('button', { value: id, onclick: () => accept(id) }, 'Accept this change'))
      : element('p', {}, 'This cannot be accepted: it is against a commit, or its flow must be recorded again.'),
    ...pictures.flatMap(({ place, before, after }) => [
      ...figure(`Before: ${place}`, before),
      ...figure(`After: ${place}`, after),
    ]),
  );
}
