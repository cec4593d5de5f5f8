import type { z } from 'zod';
import type { BrowserTool } from './browser-tool.js';
import { clickElement } from './click-element.js';
import { closePage } from './close-page.js';
import { dragElement } from './drag-element.js';
import { fillForm } from './fill-form.js';
import { handleDialog } from './handle-dialog.js';
import { hoverElement } from './hover-element.js';
import { listBrowserPages } from './list-browser-pages.js';
import { navigatePage } from './navigate-page.js';
import { openBrowserPage } from './open-browser-page.js';
import { openLocalPreview } from './open-local-preview.js';
import { readPage } from './read-page.js';
import { runPlaywrightCode } from './run-playwright-code.js';
import { screenshotPage } from './screenshot-page.js';
import { typeInPage } from './type-in-page.js';

/** Each under the name of its typed method, in the order in which a model is shown them. */
export const BROWSER_TOOLS = {
  openLocalPreview,
  openBrowserPage,
  listBrowserPages,
  readPage,
  screenshotPage,
  navigatePage,
  clickElement,
  typeInPage,
  fillForm,
  hoverElement,
  dragElement,
  handleDialog,
  runPlaywrightCode,
  closePage,
};

export type Method = keyof typeof BROWSER_TOOLS;
export type ArgumentsOf<Name extends Method> = z.input<(typeof BROWSER_TOOLS)[Name]['input']>;
export type DataOf<Name extends Method> =
  (typeof BROWSER_TOOLS)[Name] extends BrowserTool<infer _Input, infer Data> ? Data : never;
