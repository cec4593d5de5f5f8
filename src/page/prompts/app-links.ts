import { intercept, listen } from '../hooks/intercept.js';

const BROWSER_SCHEME = /^(?:https?|about|blob|data|file|filesystem|javascript|chrome[\w-]*|view-source):/;

/** Keeps `mailto:`, `tel:` and app links from starting a program, or from asking whether to. */
export function declineAppLinks(decline: (text: string) => boolean): void {
  const declines = (url: string): boolean =>
    /^[a-z][\w+.-]*:/.test(url) &&
    !BROWSER_SCHEME.test(url) &&
    decline(`a link for another application was not opened: ${url}`);

  listen(
    Reflect.get(window, 'navigation') ?? window,
    'navigate',
    (event: Event & { destination?: { url: string } }) => {
      if (declines(event.destination?.url ?? '')) event.preventDefault();
    },
  );

  // A link to a new tab raises no `navigate` event here.
  listen(window, 'click', (event: Event) => {
    // This runs on every click, and the page may have replaced the methods of arrays.
    let link: HTMLAnchorElement | undefined;
    for (const node of event.composedPath()) if (node instanceof HTMLAnchorElement) link ??= node;
    if (link && !event.defaultPrevented && declines(link.href)) event.preventDefault();
  });
  intercept(window, 'open', (proceed, [url]) => {
    const text = typeof url === 'string' || url instanceof URL ? String(url) : '';
    return declines(text.replace(/^[^:]*/, (scheme) => scheme.toLowerCase())) ? null : proceed();
  });
}
