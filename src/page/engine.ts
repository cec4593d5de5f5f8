import { DropdownCalls } from './calls/dropdown.js';
import { EditCalls } from './calls/edit.js';
import { EditorCalls } from './calls/editor.js';
import { FindCalls } from './calls/find.js';
import { InspectCalls } from './calls/inspect.js';
import { LocateCalls } from './calls/locate.js';
import { PointerCalls } from './calls/pointer.js';
import { PromptCalls } from './calls/prompts.js';
import { ProtectedFieldCalls } from './calls/protected-fields.js';
import { ReadCalls } from './calls/read.js';
import { ScreenshotCalls } from './calls/screenshot.js';
import { SelectionCalls } from './calls/selection.js';
import { WaitCalls } from './calls/wait.js';
import type { CheckCalls } from './checks/index.js';
import { PageState } from './page-state.js';

/** One document as Node sees it. It lives in an isolated world, out of reach of the page's scripts. */
export type Engine = ReadCalls &
  FindCalls &
  LocateCalls &
  WaitCalls &
  PointerCalls &
  EditCalls &
  SelectionCalls &
  PromptCalls &
  EditorCalls &
  DropdownCalls &
  ProtectedFieldCalls &
  ScreenshotCalls &
  InspectCalls &
  LoadedCalls;

/** These are in bundles of their own, which `IsolatedWorld.load` adds on first use. */
type LoadedCalls = CheckCalls;

/** Starts the engine, and returns the one function through which Node calls it. */
export function start(secret: string): (method: keyof Engine | 'load', args: unknown[]) => unknown {
  const state = new PageState(secret);
  const groups: object[] = [
    ReadCalls,
    FindCalls,
    LocateCalls,
    WaitCalls,
    PointerCalls,
    EditCalls,
    SelectionCalls,
    PromptCalls,
    EditorCalls,
    DropdownCalls,
    ProtectedFieldCalls,
    ScreenshotCalls,
    InspectCalls,
  ].map((Group) => new Group(state));
  return (method, args) => {
    if (method === 'load') return void groups.push((args[0] as { extend(state: PageState): object }).extend(state));
    const group = groups.find((each) => method in each) as Engine;
    return Reflect.apply(group[method], group, args);
  };
}
