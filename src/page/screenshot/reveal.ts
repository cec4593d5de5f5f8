import { nextFrame } from '../frames.js';

/** Smaller things that are transparent are buttons that show on hover. */
const MIN_SECTION = { width: 100, height: 16 };
const MIN_HIDDEN = 20;

/**
 * Scrolls down the page and back to its top, so that what loads or fades in on the way does. Returns the sections that
 * were blank at the start, by whether they have shown themselves.
 */
export async function scrollThrough(maxHeight: number): Promise<{ revealed: Element[]; blank: Element[] }> {
  const blank = new Set([...document.querySelectorAll('body *')].filter(isBlankSection));
  const revealed: Element[] = [];
  const height = Math.min(document.scrollingElement?.scrollHeight ?? 0, maxHeight);
  const step = innerHeight * 0.6;
  for (let top = 0; height > innerHeight && top < height - innerHeight + step; top += step) {
    scrollTo({ top, behavior: 'instant' });
    // One frame for observers to hear of it, and one for the page to draw what they change.
    await nextFrame();
    await nextFrame();
    for (const section of blank) {
      if ((isTransparent(section) && section.getAnimations().length === 0) || !blank.delete(section)) continue;
      revealed.push(section);
    }
  }
  scrollTo({ top: 0, left: 0, behavior: 'instant' });
  await nextFrame();
  const isInPicture = (section: Element): boolean => section.getBoundingClientRect().top < maxHeight;
  return { revealed, blank: [...blank].filter(isInPicture) };
}

/** Whether it is, or is about to be, hidden again now that the page has scrolled away from it. */
export function isFadingOut(section: Element): boolean {
  const endsHidden = ({ effect }: Animation): boolean =>
    effect instanceof KeyframeEffect && Number(effect.getKeyframes().at(-1)?.opacity) === 0;
  return section.getAnimations().length > 0 ? section.getAnimations().some(endsHidden) : isTransparent(section);
}

function isTransparent(element: Element): boolean {
  return Number(getComputedStyle(element).opacity) < 0.05;
}

function isBlankSection(element: Element): boolean {
  if (!isTransparent(element) || /absolute|fixed/.test(getComputedStyle(element).position)) return false;
  const { width, height, top, bottom } = element.getBoundingClientRect();
  const isOffScreen = top >= innerHeight * 0.7 || bottom <= 0;
  const hasContent = element.textContent.trim() !== '' || element.matches('img,:has(img)');
  return isOffScreen && hasContent && width >= MIN_SECTION.width && height >= MIN_SECTION.height;
}

/** The large boxes that scroll inside the page, the largest first, with how much of their height they hide. */
export function innerScrollers(roots: ParentNode[]): { element: Element; hidden: number; share: number }[] {
  return roots
    .flatMap((root) => [...root.querySelectorAll('*')])
    .filter(
      (element) => element !== document.scrollingElement && element.scrollHeight - element.clientHeight > MIN_HIDDEN,
    )
    .filter(
      (element) => /auto|scroll/.test(getComputedStyle(element).overflowY) && !element.matches('html,textarea,select'),
    )
    .filter((element) => element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible')
    .filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    .map((element) => {
      const { clientWidth, clientHeight, scrollHeight } = element;
      return {
        element,
        hidden: scrollHeight - clientHeight,
        share: (clientWidth * clientHeight) / (innerWidth * innerHeight),
      };
    })
    .filter(({ share }) => share > 0.05)
    .sort((a, b) => b.share - a.share);
}
