import { setTimeout } from 'node:timers/promises';
import type { Point } from '../../page/protocol.js';
import type { CdpLink } from '../tab/connection.js';
import type { Operation } from '../tab/operation.js';

type TouchPhase = 'touchStart' | 'touchMove' | 'touchEnd' | 'touchCancel';

/** Chromium takes a tap that comes within this time of the last, and near it, for a double tap. */
const DOUBLE_TAP = { ms: 450, pixels: 100 };

/** A tab's last tap. */
class LastTap {
  point: Point = { x: 0, y: 0 };
  at = -Infinity;
}

/** Playwright taps only in a context that was made for touch, and a device can be set on a tab at any time. */
export function sendTouch(session: CdpLink['session'], type: TouchPhase, point?: Point): Promise<unknown> {
  return session.send('Input.dispatchTouchEvent', { type, touchPoints: point ? [{ x: point.x, y: point.y }] : [] });
}

export async function tap(operation: Operation, point: Point, count: number): Promise<void> {
  const { session } = await operation.link();
  const last = operation.tab.feature(LastTap);
  const isNear = Math.hypot(point.x - last.point.x, point.y - last.point.y) < DOUBLE_TAP.pixels;
  const pause = last.at + DOUBLE_TAP.ms - performance.now();
  if (isNear && pause > 0) await operation.step(() => setTimeout(pause));
  const tapOnce = (): Promise<unknown>[] => [sendTouch(session, 'touchStart', point), sendTouch(session, 'touchEnd')];
  await operation.input(async () => {
    for (let made = 0; made < count; made++) await Promise.all(tapOnce());
  });
  last.point = point;
  last.at = performance.now();
}
