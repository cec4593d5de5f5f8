import type { LivePrompt } from '../common/live-view-protocol.js';
import { type Phrase, translate } from '../common/locales/index.js';
import type { Locale } from '../common/result.js';
import { element } from './element.js';
import { type Answer, answerIn, fieldFor } from './prompt-fields.js';

const TITLES: Partial<Record<LivePrompt['type'], Phrase>> = {
  beforeunload: 'Leave this page?',
  file: 'The page asks for a file',
};

/** A form for the prompt, to lay over a picture of the viewport that is `size` CSS pixels. */
export function promptElement(
  prompt: LivePrompt,
  size: { width: number; height: number },
  locale: Locale,
  answer: (answer: Answer) => void,
): HTMLElement {
  const field = fieldFor(prompt, locale);
  const cancel = (): void => answer({ accept: false });
  const accept = async (): Promise<void> => {
    const given = await answerIn(field, prompt, locale);
    // Files take time to read, and another prompt may be there by then.
    if (given && box.isConnected) answer(given);
  };
  const isList = field instanceof HTMLSelectElement;
  const isFile = prompt.type === 'file';
  const buttons = [
    !isFile && element('button', { type: 'button', onclick: accept }, translate(locale, 'OK')),
    prompt.type !== 'alert' && element('button', { type: 'button', onclick: cancel }, translate(locale, 'Cancel')),
  ];
  const box = element(
    'section',
    {
      className: 'tabwarden-prompt',
      ariaLabel: translate(
        locale,
        prompt.type === 'suggestions' ? 'Suggestions' : 'box' in prompt ? 'Choice' : 'Dialog',
      ),
      css: `position:absolute;display:flex;flex-direction:column;gap:8px;box-sizing:border-box;overflow:auto;padding:${isList ? 0 : 12}px;border:1px solid GrayText;border-radius:6px;color:CanvasText;background:Canvas;${placeOf(prompt, size, isList)}`,
      onkeydown(event): void {
        const { key, target, repeat, isComposing } = event;
        // A key that is held down would answer this prompt, and the next one too.
        if (repeat && key === 'Enter') event.preventDefault();
        else if (key === 'Escape') cancel();
        else if (key === 'Enter' && target === field && !isFile && !isComposing) {
          event.preventDefault();
          void accept();
        }
      },
    },
    !('box' in prompt) && element('strong', {}, translate(locale, TITLES[prompt.type] ?? 'The page says')),
    'message' in prompt &&
      element(
        'p',
        { css: 'margin:0;max-height:40vh;overflow:auto;white-space:pre-wrap;overflow-wrap:anywhere' },
        prompt.message,
      ),
    field ?? false,
    !isList && element('div', { css: 'display:flex;gap:8px' }, ...buttons),
  );
  if (isFile) box.onchange = accept;
  if (isList)
    box.onclick = ({ target }): unknown => target instanceof HTMLOptionElement && !target.disabled && accept();
  return box;
}

/** Below its field, or above one in the lower half, and within the picture. A dialog is at the top, as in a browser. */
function placeOf(prompt: LivePrompt, { width, height }: { width: number; height: number }, isList: boolean): string {
  if (!('box' in prompt)) return 'top:4%;left:50%;translate:-50%;width:340px;max-width:90%;max-height:92%';
  const { x, y, width: fieldWidth, height: fieldHeight } = prompt.box;
  const [side, across] = x < width / 2 ? ['left', x / width] : ['right', 1 - (x + fieldWidth) / width];
  const [edge, along] = y < height / 2 ? ['top', (y + fieldHeight) / height] : ['bottom', 1 - y / height];
  const percent = (share: number): string => `${Math.min(Math.max(share, 0), 1) * 100}%`;
  const limits = `max-width:${percent(1 - across)};${isList ? `max-height:${percent(1 - along)}` : ''}`;
  return `${side}:${percent(across)};${edge}:${percent(along)};${limits}`;
}
