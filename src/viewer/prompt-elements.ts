import type { LiveInput, LivePrompt } from '../common/live-view-protocol.js';
import { translate } from '../common/locales/index.js';
import type { Locale } from '../common/result.js';

type Answer = (answer: Omit<LiveInput & { type: 'answer' }, 'type'>) => void;

const LISTED_OPTIONS = 12;

/** Strings become text nodes, and styles are set as properties, so it works under a strict content security policy. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { css = '', ...properties }: Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>> & { css?: string },
  ...children: (Node | string | false)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.style.cssText = css;
  node.append(...children.filter((child) => child !== false));
  return node;
}

/** A form for the prompt, to lay over a picture of the viewport that is `size` CSS pixels. */
export function promptElement(
  prompt: LivePrompt,
  size: { width: number; height: number },
  locale: Locale,
  answer: Answer,
): HTMLElement {
  const field = fieldFor(prompt, translate(locale, 'Answer'));
  const accept = (): void =>
    answer({
      accept: true,
      ...(field instanceof HTMLSelectElement ? { index: field.selectedIndex } : { text: field?.value }),
    });
  const isList = prompt.type === 'select';
  const buttons = [
    element('button', { type: 'button', onclick: accept }, translate(locale, 'OK')),
    prompt.type !== 'alert' &&
      element('button', { type: 'button', onclick: () => answer({ accept: false }) }, translate(locale, 'Cancel')),
  ];
  const box = element(
    'section',
    {
      className: 'tabwarden-prompt',
      ariaLabel: translate(locale, 'box' in prompt ? 'Choice' : 'Dialog'),
      css: `position:absolute;display:grid;gap:8px;max-width:90%;padding:${isList ? 0 : 12}px;border:1px solid GrayText;border-radius:6px;color:CanvasText;background:Canvas;${placeOf(prompt, size)}`,
      onkeydown(event): void {
        const isOnButton = event.target instanceof HTMLButtonElement;
        if (event.key === 'Escape') answer({ accept: false });
        else if (event.key === 'Enter' && !isOnButton && !event.isComposing) accept();
      },
    },
    'message' in prompt &&
      element('strong', {}, translate(locale, prompt.type === 'beforeunload' ? 'Leave this page?' : 'The page says')),
    'message' in prompt &&
      element(
        'p',
        { css: 'margin:0;max-height:40vh;overflow:auto;white-space:pre-wrap;overflow-wrap:anywhere' },
        prompt.message,
      ),
    field ?? false,
    !isList && element('div', { css: 'display:flex;gap:8px' }, ...buttons),
  );
  if (isList)
    box.onclick = ({ target }): void => void (target instanceof HTMLOptionElement && !target.disabled && accept());
  return box;
}

function fieldFor(prompt: LivePrompt, ariaLabel: string): HTMLInputElement | HTMLSelectElement | undefined {
  if (prompt.type === 'prompt') return element('input', { ariaLabel, value: prompt.defaultValue });
  if (prompt.type === 'picker') {
    const { inputType: type, min, max, value } = prompt;
    return element('input', { ariaLabel, type, min, max, value });
  }
  if (prompt.type !== 'select') return undefined;
  const options = prompt.options.map(({ label, selected, disabled }) =>
    element('option', { defaultSelected: selected, disabled }, label),
  );
  return element('select', { ariaLabel, size: Math.max(Math.min(options.length, LISTED_OPTIONS), 2) }, ...options);
}

/** Below its field, or above one in the lower half. A dialog is at the top, as in a browser. */
function placeOf(prompt: LivePrompt, { width, height }: { width: number; height: number }): string {
  if (!('box' in prompt)) return 'top:16px;left:50%;translate:-50%;width:340px';
  const { x, y, width: fieldWidth, height: fieldHeight } = prompt.box;
  const vertical = y < height / 2 ? `top:${((y + fieldHeight) / height) * 100}%` : `bottom:${(1 - y / height) * 100}%`;
  const horizontal = x < width / 2 ? `left:${(x / width) * 100}%` : `right:${(1 - (x + fieldWidth) / width) * 100}%`;
  return `${vertical};${horizontal}`;
}
