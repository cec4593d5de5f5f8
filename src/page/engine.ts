import { EditCalls } from './calls/edit.js';
import { FindCalls } from './calls/find.js';
import { PointerCalls } from './calls/pointer.js';
import { ProtectedFieldCalls } from './calls/protected-fields.js';
import { ReadCalls } from './calls/read.js';
import { ScreenshotCalls } from './calls/screenshot.js';
import { WaitCalls } from './calls/wait.js';
import { PageState } from './page-state.js';

/** One document as Node sees it. It lives in an isolated world, out of reach of the page's scripts. */
export type Engine = ReadCalls &
  FindCalls &
  WaitCalls &
  PointerCalls &
  EditCalls &
  ProtectedFieldCalls &
  ScreenshotCalls;

/** Starts the engine, and returns the one function through which Node calls it. */
export function start(secret: string): (method: keyof Engine, args: unknown[]) => unknown {
  const state = new PageState(secret);
  const groups = [ReadCalls, FindCalls, WaitCalls, PointerCalls, EditCalls, ProtectedFieldCalls, ScreenshotCalls].map(
    (Group) => new Group(state),
  );
  return (method, args) => {
    const group = groups.find((each) => method in each) as Engine;
    return Reflect.apply(group[method], group, args);
  };
}
