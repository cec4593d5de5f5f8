import type { LiveInput } from '../common/live-view-protocol.js';
import { element } from './element.js';

const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const SCROLLS: Record<string, number> = { PageUp: -0.8, PageDown: 0.8 };
const STEP_PX = { plain: 12, shift: 96 };

/** A pointer that keys move. Tab would reach only controls, and the person may mean a heading or a picture. */
export class KeyboardPointer {
  readonly marker = element('div', {
    hidden: true,
    css: 'position:absolute;width:12px;height:12px;translate:-50% -50%;border-radius:50%;background:#e11;box-shadow:0 0 0 2px #fff',
  });
  readonly #viewport: { width: number; height: number };
  readonly #send: (input: LiveInput) => void;
  #isOn = false;
  #point: { x: number; y: number } | undefined;

  constructor(viewport: { width: number; height: number }, send: (input: LiveInput) => void) {
    this.#viewport = viewport;
    this.#send = send;
  }

  get isOn(): boolean {
    return this.#isOn;
  }

  set isOn(isOn: boolean) {
    this.#isOn = isOn;
    if (!isOn) this.marker.hidden = true;
  }

  /** Only Escape, which ends the pick, goes on to the page. */
  onKey(event: KeyboardEvent): void {
    const { key, shiftKey, repeat } = event;
    if (key === 'Escape') return;
    event.stopPropagation();
    event.preventDefault();
    const { width, height } = this.#viewport;
    const { x, y } = this.#point ?? { x: width / 2, y: height / 2 };
    const [right, down] = DIRECTIONS[key] ?? [0, 0];
    const step = shiftKey ? STEP_PX.shift : STEP_PX.plain;
    const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
    const point = { x: within(x + right * step, width), y: within(y + down * step, height) };
    this.#point = point;
    this.marker.hidden = false;
    Object.assign(this.marker.style, { left: `${(point.x / width) * 100}%`, top: `${(point.y / height) * 100}%` });
    this.#send({ type: 'move', ...point });
    if (key in SCROLLS) this.#send({ type: 'wheel', ...point, deltaX: 0, deltaY: (SCROLLS[key] ?? 0) * height });
    if (key === 'Enter' && !repeat) for (const type of ['down', 'up'] as const) this.#send({ type, ...point });
  }
}
