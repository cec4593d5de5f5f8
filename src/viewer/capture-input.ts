import type { LiveInput } from '../common/live-view-protocol.js';

const BUTTONS = ['left', 'middle', 'right'] as const;
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];

/**
 * Turns what a person does in a text area into input for a live view. It has to be a text area, since input methods and
 * the clipboard work in nothing else. `scale` gives the page's pixels for each of its own.
 */
export function captureInput(area: HTMLTextAreaElement, scale: () => number, send: (input: LiveInput) => void): void {
  const held = new Set<string>();
  const pointOf = ({ offsetX, offsetY }: MouseEvent): { x: number; y: number } => ({
    x: offsetX * scale(),
    y: offsetY * scale(),
  });
  // A key that is let go in another window sends us no keyup.
  const releaseStale = (event: MouseEvent | KeyboardEvent): void => {
    for (const key of MODIFIERS) if (!event.getModifierState(key) && held.delete(key)) send({ type: 'keyup', key });
  };
  const onButton = (type: 'down' | 'up', event: MouseEvent): void => {
    releaseStale(event);
    send({ type, ...pointOf(event), button: BUTTONS[event.button], clickCount: event.detail });
  };
  const onKey = (type: 'keydown' | 'keyup', event: KeyboardEvent): void => {
    const { key } = event;
    const isForClipboard = (event.ctrlKey || event.metaKey) && /^Key[CVX]$/.test(event.code) && !event.shiftKey;
    if (area.readOnly || event.isComposing || isForClipboard || ['Dead', 'Process', 'Unidentified'].includes(key))
      return;
    event.preventDefault();
    if (type === 'keydown') releaseStale(event);
    held[type === 'keydown' ? 'add' : 'delete'](key);
    send({ type, key });
  };
  const enter = (text: string): void => {
    send(text ? { type: 'text', text } : { type: 'composition', text });
    area.value = '';
  };

  area.onpointerdown = ({ pointerId }): void => area.setPointerCapture(pointerId);
  area.oncontextmenu = (event): void => event.preventDefault();
  area.onmousemove = (event): void => {
    releaseStale(event);
    send({ type: 'move', ...pointOf(event) });
  };
  area.onmousedown = (event): void => onButton('down', event);
  area.onmouseup = (event): void => onButton('up', event);
  area.onwheel = (event): void => {
    if (area.readOnly) return;
    event.preventDefault();
    send({ type: 'wheel', ...pointOf(event), deltaX: event.deltaX, deltaY: event.deltaY });
  };
  area.onkeydown = (event): void => onKey('keydown', event);
  area.onkeyup = (event): void => onKey('keyup', event);
  area.onblur = (): void => {
    held.clear();
    send({ type: 'release' });
  };
  area.addEventListener('compositionupdate', ({ data }) => send({ type: 'composition', text: data }));
  area.addEventListener('compositionend', ({ data }) => enter(data));
  area.addEventListener('input', (event) => (event as InputEvent).isComposing || !area.value || enter(area.value));
  for (const type of ['copy', 'cut', 'paste'] as const) {
    area.addEventListener(type, (event) => {
      event.preventDefault();
      send(type === 'paste' ? { type, text: event.clipboardData?.getData('text/plain') ?? '' } : { type });
    });
  }
}
