// What the browser itself says about a page. None of this uses the code under test to decide what is there.
import type { Frame, Page } from 'playwright-core';
import { refsIn, wordsOf } from '../support/figures.js';

const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`.split(/\s+/),
);

/** The texts that are drawn in the viewport with nothing over them, in every frame that is shown. */
export async function visibleTexts(page: Page) {
  const isShown = async (frame: Frame) => !frame.parentFrame() || (await frame.frameElement()).isVisible();
  const read = async (frame: Frame) => ((await isShown(frame)) ? frame.evaluate(textsOnTop) : []);
  // A frame may go away meanwhile.
  return (await Promise.all(page.frames().map((frame) => read(frame).catch(() => [])))).flat();
}

function textsOnTop() {
  const texts: string[] = [];
  const visit = (root: Document | ShadowRoot) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Element && node.shadowRoot) visit(node.shadowRoot);
      const parent = node.parentElement;
      if (!(node instanceof Text) || !node.data.trim() || !parent) continue;
      if (!parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
      // A snapshot leaves out an editor's line numbers by design.
      if (parent.closest('.cm-lineNumbers, .monaco-editor .line-numbers, .ace_gutter, .CodeMirror-linenumber'))
        continue;
      const range = new Range();
      range.selectNode(node);
      const [box] = range.getClientRects();
      if (!box || box.width < 3 || box.height < 3 || parent.getBoundingClientRect().width < 3) continue;
      if (root.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === parent) texts.push(node.data);
    }
  };
  visit(document);
  return texts;
}

/** Words may touch in one and be apart in the other, so only letters and digits are compared. */
export function lostTexts(texts: string[], snapshot: string) {
  const ours = wordsOf(snapshot.replace(/\[e\d+\]/g, '')).join('');
  return texts.filter((text) => wordsOf(text).some((word) => !ours.includes(word)));
}

/** The controls of Chromium's tree for the main frame that a person can see, as `role "name"`. */
export async function chromiumControls(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  const { nodes } = await devtools.send('Accessibility.getFullAXTree');
  const isSeen = async (backendNodeId?: number) => {
    const { object } = await devtools.send('DOM.resolveNode', { backendNodeId });
    const functionDeclaration = hasRoom.toString();
    return (await devtools.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration })).result
      .value;
  };
  const controls = nodes.filter((node) => !node.ignored && CONTROL_ROLES.has(node.role?.value));
  const seen = await Promise.all(controls.map((node) => isSeen(node.backendDOMNodeId).catch(() => false)));
  await devtools.detach();
  return controls.filter((_, index) => seen[index]).map((node) => `${node.role?.value} "${node.name?.value ?? ''}"`);
}

/** Whether a control is drawn, has a size, and is not shut inside a box of no size. A date field's parts do not count. */
function hasRoom(this: Element) {
  const isSmall = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return width < 3 || height < 3;
  };
  for (let box = this.parentElement; box && box !== document.body; box = box.parentElement) {
    if (isSmall(box) && getComputedStyle(box).overflow !== 'visible') return false;
  }
  const isPart = (this.getRootNode() as ShadowRoot).host?.matches('input');
  return !isSmall(this) && !isPart && this.checkVisibility({ opacityProperty: true });
}

/** Pairs each control with a ref of its own that has its name, or its role if it has no name. */
export function controlsWithoutRef(controls: string[], snapshot: string) {
  const key = (name: string) => [...new Set(wordsOf(name))].join('');
  const refs = refsIn(snapshot).map(({ role, name }) => ({ role, name: key(name && JSON.parse(name)) }));
  const take = (matches: (ref: (typeof refs)[number]) => boolean) => {
    const index = refs.findIndex(matches);
    return index >= 0 && refs.splice(index, 1).length > 0;
  };
  const wanted = controls.map((shown) => ({ shown, role: shown.split(' ')[0], name: key(shown.replace(/^\w+/, '')) }));
  return wanted
    .filter(({ role, name }) => !take((ref) => ref.role === role && ref.name === name))
    .filter(({ name }) => !name || !take((ref) => ref.name === name))
    .filter(
      ({ role, name }) =>
        !take((ref) => ref.role === role && (ref.name.includes(name) || (ref.name !== '' && name.includes(ref.name)))),
    )
    .map(({ shown }) => shown);
}

/** Code that says whether any of 25 points on each of the element's boxes would receive a press. */
export function hitTest(ref: string) {
  return `return page.getByRef('${ref}').evaluate((element) => {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    const steps = [0.1, 0.3, 0.5, 0.7, 0.9];
    const hits = (x, y) => element.contains(element.getRootNode().elementFromPoint(x, y));
    return [...element.getClientRects()].some(({ x, y, width, height }) =>
      width > 2 && height > 2 && steps.some((across) => steps.some((down) => hits(x + across * width, y + down * height))));
  })`;
}
