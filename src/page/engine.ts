import { clip, oneLine } from '../common/text.js';
import { formatControl } from '../snapshot/lines.js';
import type { Sighting } from '../snapshot/view.js';
import { Aimer, liftBox } from './act/aim.js';
import {
  choose,
  chooseByLabel,
  fieldFor,
  inspectField,
  parseValue,
  scrollByKey,
  setValue,
  submitFrom,
} from './act/fields.js';
import { Masks, type Redraw, redraw, textHolders } from './act/picture.js';
import { PressGuard } from './act/press-guard.js';
import { Bridge } from './bridge.js';
import { nextChange, nextFrame } from './frames.js';
import { Identity } from './identity.js';
import type * as wire from './protocol.js';
import { describe, isControl, Walk } from './read/index.js';
import { Refs } from './refs.js';
import { fieldsIn, SensitiveFields } from './sensitive.js';
import { Tree } from './tree.js';
import { Watch } from './watch.js';

/** One document as Node sees it. It lives in an isolated world, out of reach of the page's scripts. */
export class Engine {
  readonly #bridge: Bridge;
  readonly #tree: Tree;
  readonly #aimer: Aimer;
  readonly #refs = new Refs();
  readonly #sensitive = new SensitiveFields();
  readonly #masks = new Masks();
  readonly #identity = new Identity((element) => describe(element, this.#tree).name);
  #shadowRoots: ShadowRoot[] = [];
  #watch: Watch | undefined;
  #guard: PressGuard | undefined;
  #picked: Element[] = [];
  #holders: Element[] = [];

  constructor(secret: string) {
    this.#bridge = new Bridge(secret);
    this.#tree = new Tree(this.#bridge);
    this.#aimer = new Aimer(this.#tree, this.#refs);
    addEventListener(
      'input',
      (event) => this.#sensitive.noteInput(this.#tree.focused() ?? (event.target as Element)),
      true,
    );
  }

  // Reading

  read(numbering: wire.Numbering, request: wire.ReadRequest): { value: wire.Reading; nextRef: number } {
    this.#bridge.sync();
    const root = request.root === undefined ? document.documentElement : this.element(request.root);
    return this.#refs.numbered(numbering, () => {
      const walk = new Walk({ tree: this.#tree, refs: this.#refs, sensitive: this.#sensitive }, request);
      const text = root ? walk.read(root) : '';
      this.#identity.record(numbering.serial, walk.shown);
      if (request.root === undefined) this.#shadowRoots = walk.shadowRoots;
      const frames = walk.frames.map((frame) => this.#refs.hold(frame));
      return { text, frames, title: document.title, url: location.href, protectedValues: this.protectedValues() };
    });
  }

  /** A line with a ref for each element, control or not. */
  list(numbering: wire.Numbering, handles: wire.Handle[]): { value: string[]; nextRef: number } {
    return this.#refs.numbered(numbering, () =>
      handles.map((handle) => {
        const element = this.element(handle);
        const { role, name } = describe(element, this.#tree);
        const row = oneLine(element.parentElement?.closest<HTMLElement>('tr,li')?.innerText ?? '');
        const control = formatControl(role, clip(name, 200), this.#refs.assign(element));
        return row && row !== name ? `${control} ${formatControl('in', clip(row, 200))}` : control;
      }),
    );
  }

  /** Throws when the element has left the document; Node knows that by the message. */
  element(handle: wire.Handle): Element {
    const element = this.#refs.get(handle);
    if (!element) throw new Error('ELEMENT_GONE');
    return element;
  }

  verify(ref: number, sighting: Sighting): Promise<boolean> {
    this.#bridge.sync();
    return this.#identity.holds(this.element(ref), sighting);
  }

  /** Listens for the event by which the page's world points out what a selector matched. */
  expectPicks(): string {
    this.#picked = [];
    addEventListener(this.#bridge.channel.name('pick'), this.#onPick, true);
    return this.#bridge.channel.name('pick');
  }

  takePicks(): { handle: wire.Handle; visible: boolean }[] {
    this.#bridge.sync();
    return this.#picked.splice(0).map((element) => ({
      handle: this.#refs.hold(element),
      visible: element.checkVisibility({ visibilityProperty: true }),
    }));
  }

  readonly #onPick = (event: Event): void => void this.#picked.push(event.composedPath()[0] as Element);

  setAttribute(handle: wire.Handle, name: string, value: string): void {
    this.element(handle).setAttribute(name, value);
  }

  // Waiting

  /** An answer shows that the page is not stuck. */
  ping(): void {}

  begin(): void {
    this.#watch?.end();
    this.#watch = new Watch(this.#bridge, this.#shadowRoots, 'action');
  }

  settle(ms: number): Promise<wire.Settled> {
    this.#watch ??= new Watch(this.#bridge, []);
    return this.#watch.settle(ms);
  }

  end(): void {
    this.#watch?.end();
    this.#watch = undefined;
    this.#guard?.end();
  }

  frame(): Promise<void> {
    return nextFrame();
  }

  /** Resolves soon after the DOM changes, and in any case before long, since not all that shows is a change to it. */
  async stir(): Promise<void> {
    await nextChange();
    await nextFrame();
  }

  // Pointing

  aim(handle: wire.Handle, options: wire.AimOptions): wire.Aim {
    const element = this.element(handle);
    return this.#aimer.aim(
      element instanceof HTMLOptionElement ? (element.closest('select') ?? element) : element,
      options,
    );
  }

  lift(frame: wire.Handle, point: wire.Point, mustHit: boolean): wire.Aim {
    return this.#aimer.lift(this.element(frame), point, mustHit);
  }

  guardPress(handle: wire.Handle): void {
    const element = this.element(handle);
    const isSame = this.#identity.watch(element);
    this.#guard?.end();
    this.#guard = new PressGuard(({ clientX: x, clientY: y }) => {
      const hit = this.#tree.elementAt({ x, y });
      if (!element.isConnected || !isSame()) return 'replaced';
      return hit && this.#aimer.reach(element, hit) !== 'none' ? 'landed' : 'missed';
    });
  }

  endPress(): wire.PressVerdict | undefined {
    return this.#guard?.end();
  }

  // Fields

  /** With `meant`, a label or wrapper stands for its field. */
  field(handle: wire.Handle, meant = false): wire.Field {
    const element = meant ? fieldFor(this.element(handle), this.#tree) : this.element(handle);
    const field = inspectField(element, this.#tree);
    const isItself = element === this.element(handle);
    return { ...field, handle: this.#refs.hold(element), isItself, protected: this.#sensitive.has(element) };
  }

  focusedField(): wire.Field {
    this.#bridge.sync();
    return this.field(this.#refs.hold(this.#tree.focused() ?? document.documentElement));
  }

  /** Returns whether the focus is now on the element or inside it. */
  focus(handle: wire.Handle, selectAll = false): boolean {
    const element = this.element(handle) as HTMLElement & Partial<HTMLInputElement>;
    element.focus();
    if (selectAll) element.select?.();
    const focused = this.#tree.focused();
    return (
      focused !== null &&
      (this.#tree.contains(element, focused) || (element.isContentEditable && focused.contains(element)))
    );
  }

  /** As `focus`, but keys for what takes no focus go to the page, as they would after a click on it. */
  focusForKeys(handle: wire.Handle): boolean {
    if (this.focus(handle)) return true;
    if (isControl(this.element(handle))) return false;
    this.blur();
    return true;
  }

  closePicker(handle: wire.Handle): void {
    this.blur();
    this.focus(handle);
  }

  submitFrom(handle: wire.Handle): boolean {
    return submitFrom(this.element(handle));
  }

  blur(): void {
    (this.#tree.focused() as HTMLElement | null)?.blur();
  }

  parseValue(handle: wire.Handle, text: string): string | undefined {
    return parseValue(this.element(handle) as HTMLInputElement, text);
  }

  setValue(handle: wire.Handle, value: string): void {
    setValue(this.element(handle) as HTMLInputElement, value);
  }

  chooseByLabel(handle: wire.Handle, label: string): wire.Choice {
    return chooseByLabel(this.element(handle) as HTMLSelectElement, label);
  }

  chooseOption(handle: wire.Handle): { select: wire.Handle; chosen: string } {
    const option = this.element(handle);
    const select = option.closest('select') as HTMLSelectElement;
    return { select: this.#refs.hold(select), ...choose(select, (other) => other === option) };
  }

  scrollByKey(handle: wire.Handle, key: string): boolean {
    return scrollByKey(this.element(handle), key);
  }

  // Protected fields

  protectedValues(): wire.ProtectedValue[] {
    return this.#sensitive.valuesOf(this.#fields());
  }

  /** Looks afresh, through shadow roots that no reading has met. */
  holdsProtectedValue(): boolean {
    this.#bridge.sync();
    return fieldsIn(this.#tree.roots()).some((field) => this.#sensitive.has(field) && field.value !== '');
  }

  /** Resolves when someone types into a protected field, so that Node knows the value before the page can send it. */
  nextProtectedValue(): Promise<wire.ProtectedValue[]> {
    return this.#sensitive.nextTyped();
  }

  expectSecret(handle?: wire.Handle): void {
    this.#sensitive.expectSecret(handle === undefined ? undefined : this.element(handle));
  }

  #fields(): Element[] {
    return fieldsIn([document, ...this.#shadowRoots]);
  }

  // Pictures

  /** The texts on show, for Node to say which of them to mask. Secrets are never sent into a page. */
  texts(): string[] {
    const holders = textHolders([document, ...this.#shadowRoots]);
    this.#holders = holders.map(([element]) => element);
    return holders.map(([, text]) => text);
  }

  mask(options: { fields: boolean; texts: number[]; handles: wire.Handle[] }): void {
    if (options.fields) this.#masks.add(this.#fields().filter((field) => this.#sensitive.has(field)));
    this.#masks.add(options.texts.flatMap((index) => this.#holders[index] ?? []));
    this.#masks.add(options.handles.flatMap((handle) => this.#refs.get(handle) ?? []));
    this.#holders = [];
  }

  unmask(): void {
    this.#masks.clear();
  }

  box(handle: wire.Handle, scroll: boolean): wire.Box {
    const element = this.element(handle);
    if (scroll) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  }

  liftBox(frame: wire.Handle, box: wire.Box): wire.Box {
    return liftBox(this.element(frame), box);
  }

  measure(): { viewport: wire.Box; page: wire.Box; ratio: number; ready: boolean } {
    const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
    return {
      viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
      page: { x: 0, y: 0, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
      ratio: devicePixelRatio,
      ready: document.readyState === 'complete' && document.fonts.status === 'loaded',
    };
  }

  redraw(base64: string, options: Redraw): Promise<string> {
    return redraw(base64, options);
  }
}
