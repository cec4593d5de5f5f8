import type { BrowserToolName } from '../policy/tool-rules.js';
import type { BrowserTool } from './browser-tool.js';
import { checkPage } from './check-page.js';
import { clickElement } from './click-element.js';
import { closePage } from './close-page.js';
import { dragElement } from './drag-element.js';
import { exportTest } from './export-test.js';
import { fillForm } from './fill-form.js';
import { handleDialog } from './handle-dialog.js';
import { hoverElement } from './hover-element.js';
import { inspectElement } from './inspect-element.js';
import { listBrowserPages } from './list-browser-pages.js';
import { nativeHoldKey } from './native/hold-key.js';
import { nativeMouse } from './native/mouse.js';
import { nativeSafetyCheck } from './native/safety-check.js';
import { nativeScrollTo } from './native/scroll-to.js';
import { nativeZoom } from './native/zoom.js';
import { navigatePage } from './navigate-page.js';
import { openBrowserPage } from './open-browser-page.js';
import { openLocalPreview } from './open-local-preview.js';
import { readConsole } from './read-console.js';
import { readNetwork } from './read-network.js';
import { readPage } from './read-page.js';
import { runPlaywrightCode } from './run-playwright-code.js';
import { runSteps } from './run-steps.js';
import { saveFlow } from './save-flow.js';
import { screenshotPage } from './screenshot-page.js';
import { setConditions } from './set-conditions.js';
import { typeInPage } from './type-in-page.js';
import { verify } from './verify.js';

/** The session's typed methods, each with its tool, in the order in which a model is shown them. */
export const BROWSER_TOOLS = {
  /** Shows a page or project of the workspace, kept current as files are saved. */
  openLocalPreview,
  /** Opens a URL in a new tab, and reads it. */
  openBrowserPage,
  /** Lists the agent's pages. */
  listBrowserPages,
  /** Reads a page, a part of it, or what follows a cursor. */
  readPage,
  /** Takes a picture of the viewport, an element or the full page. */
  screenshotPage,
  /** Finds what is wrong with a page's layout, contrast and accessibility. */
  checkPage,
  /** Goes to a URL, back or forward, reloads, or resizes the viewport. */
  navigatePage,
  /** Clicks an element, and reports the change. */
  clickElement,
  /** Enters text or a secret, or presses a key, and reports the change. */
  typeInPage,
  /** Fills several fields, and reports the change. */
  fillForm,
  /** Moves the pointer over an element, and reports the change. */
  hoverElement,
  /** Drags one element onto another, and reports the change. */
  dragElement,
  /** Answers a waiting dialog or file chooser. */
  handleDialog,
  /** Reads a page's console messages, or its dev server's output. */
  readConsole,
  /** Lists a page's requests, or shows what one sent and what came back. */
  readNetwork,
  /** Finds an element's component, source line, box, locator and CSS rules. */
  inspectElement,
  /** Mocks requests, goes offline, or sets the page's clock, until `reset`. */
  setConditions,
  /** Runs Playwright code in the sandbox, or waits for code that is still running. */
  runPlaywrightCode,
  /** Runs several calls on one page, and reports one change. */
  runSteps,
  /** Writes what was done on a page as a Playwright test. */
  exportTest,
  /** Keeps what was done on a page as a flow in the workspace. */
  saveFlow,
  /** Replays flows and routes, and compares them with their baseline. */
  verify,
  /** Closes one of the agent's own pages. */
  closePage,
};

/** Tools that adapters call by name, through the same pipeline, and that no model is shown. @internal */
export const UNLISTED_TOOLS = [
  nativeMouse,
  nativeHoldKey,
  nativeScrollTo,
  nativeZoom,
  nativeSafetyCheck,
] satisfies BrowserTool[];

type Defined = ((typeof BROWSER_TOOLS)[keyof typeof BROWSER_TOOLS] | (typeof UNLISTED_TOOLS)[number])['name'];
type None<Missing extends never> = Missing;

/** Does not compile, and names the tool, when a row of the policy has no tool above. @internal */
export type RowsWithoutTool = None<Exclude<BrowserToolName, Defined>>;
