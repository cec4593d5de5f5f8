import type { TracedTarget } from '../browser/tab/action-trace.js';
import type { RecordedCall } from './recorded-call.js';
import { checkedLocator, listLiteral, optionsLiteral, stringLiteral } from './source-text.js';

/** What the statements of one call are written against. */
export interface Scope {
  /** The variable that holds the call's page. */
  page: string;
  /** The source of a URL, which is relative for a preview. */
  url(url: string): string;
  /** Asks for the function that pastes text, and returns its name. */
  paste(): string;
  /** Whether the call follows a search that shortened a list. Until that is done, a locator may match several rows. */
  followsSearch: boolean;
}

/** Thrown for a call that a test cannot repeat. Its message says why, in our own words. */
export class NotExportable extends Error {}

/** The arguments of every tool that is exported. They were validated when the call was made. */
interface Arguments {
  ref?: string;
  selector?: string;
  x?: number;
  y?: number;
  button?: string;
  dblClick?: boolean;
  modifiers?: string[];
  text?: string;
  value?: string;
  secret?: string;
  key?: string;
  submit?: boolean;
  fields?: Arguments[];
  fromRef?: string;
  fromSelector?: string;
  fromX?: number;
  fromY?: number;
  toRef?: string;
  toSelector?: string;
  toX?: number;
  toY?: number;
  type?: string;
  width?: number;
  height?: number;
  colorScheme?: string;
  device?: string;
}

export function enteredTexts(args: Arguments): string[] {
  return [args, ...(args.fields ?? [])].flatMap(({ text, value }) => text ?? value ?? []);
}

export function secretSource(name: string): string {
  return `process.env${/^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${stringLiteral(name)}]`} ?? ''`;
}

/** The Playwright calls that repeat a recorded one, as expressions to await in order. */
export function expressionsFor(call: RecordedCall, scope: Scope): string[] {
  const writer = new CallWriter(call, scope);
  switch (call.tool) {
    case 'open_browser_page':
    case 'open_local_preview':
    case 'navigate_page':
      return writer.navigate();
    case 'click_element':
      return writer.click();
    case 'hover_element':
      return writer.hover();
    case 'drag_element':
      return writer.drag();
    case 'type_in_page':
      return writer.type();
    case 'fill_form':
      return writer.fillForm();
    case 'close_page':
      return [`${scope.page}.close()`];
    default:
      throw new NotExportable(`the agent called ${call.tool}`);
  }
}

class CallWriter {
  readonly #call: RecordedCall;
  readonly #args: Arguments;
  readonly #scope: Scope;
  readonly #page: string;

  constructor(call: RecordedCall, scope: Scope) {
    this.#call = call;
    this.#args = call.args;
    this.#scope = scope;
    this.#page = scope.page;
  }

  navigate(): string[] {
    const { type, width, height, colorScheme } = this.#args;
    const { url, viewport } = this.#call.trace;
    const moves: Record<string, string> = { back: 'goBack', forward: 'goForward', reload: 'reload' };
    const move = type && moves[type];
    return [
      viewport && (width ?? height ?? this.#args.device) && `setViewportSize(${optionsLiteral({ ...viewport })})`,
      colorScheme && `emulateMedia({ colorScheme: ${stringLiteral(colorScheme)} })`,
      move ? `${move}()` : url && `goto(${this.#scope.url(url)})`,
    ].flatMap((each) => (each ? `${this.#page}.${each}` : []));
  }

  click(): string[] {
    const { x, y, button, dblClick, modifiers } = this.#args;
    const method = dblClick ? 'dblclick' : 'click';
    const buttonSource = button && button !== 'left' ? stringLiteral(button) : undefined;
    const target = this.#target(this.#args);
    if (!target) {
      const click = `${this.#page}.mouse.${method}(${[x, y, optionsLiteral({ button: buttonSource }) || []].flat().join(', ')})`;
      const keys = (what: string): string[] =>
        (modifiers ?? []).map((key) => `${this.#page}.keyboard.${what}(${stringLiteral(key)})`);
      return [...keys('down'), click, ...keys('up')];
    }
    if (target.option && !modifiers?.length) {
      return [`${this.#source(target.field.locator)}.selectOption(${stringLiteral(target.option)})`];
    }
    const options = {
      button: buttonSource,
      modifiers: modifiers?.length ? listLiteral(modifiers) : undefined,
      position: positionOf(x, y),
    };
    return [...this.#approach(target), `${this.#source(target.locator)}.${method}(${optionsLiteral(options)})`];
  }

  hover(): string[] {
    const { x, y } = this.#args;
    const target = this.#target(this.#args);
    if (!target) return [`${this.#page}.mouse.move(${x}, ${y})`];
    const options = optionsLiteral({ position: positionOf(x, y) });
    return [...this.#approach(target), `${this.#source(target.locator)}.hover(${options})`];
  }

  drag(): string[] {
    const { fromRef, fromSelector, fromX, fromY, toRef, toSelector, toX, toY } = this.#args;
    const from = this.#target({ ref: fromRef, selector: fromSelector });
    const to = this.#target({ ref: toRef, selector: toSelector });
    // Libraries that drag by pointer need to see it move.
    const steps = 10;
    if (from && to) {
      const options = { sourcePosition: positionOf(fromX, fromY), targetPosition: positionOf(toX, toY), steps };
      return [`${this.#source(from.locator)}.dragTo(${this.#source(to.locator)}, ${optionsLiteral(options)})`];
    }
    const moveTo = (target: TracedTarget | undefined, x?: number, y?: number): string =>
      target
        ? `${this.#source(target.locator)}.hover(${optionsLiteral({ position: positionOf(x, y), force: 'true' })})`
        : `${this.#page}.mouse.move(${x}, ${y}, { steps: ${steps} })`;
    return [moveTo(from, fromX, fromY), `${this.#page}.mouse.down()`, moveTo(to, toX, toY), `${this.#page}.mouse.up()`];
  }

  type(): string[] {
    const { key, submit, text, secret } = this.#args;
    const target = this.#target(this.#args);
    const keyboard = `${this.#page}.keyboard`;
    const enter = submit && key !== 'Enter' ? [`${keyboard}.press('Enter')`] : [];
    if (key) {
      const on = target ? this.#source(target.field.locator) : keyboard;
      return [`${on}.press(${stringLiteral(key)})`, ...enter];
    }
    if (target) return [...this.#fill(target, text ?? '', secret), ...enter];
    return [`${keyboard}.type(${secret ? secretSource(secret) : stringLiteral(text ?? '')})`, ...enter];
  }

  fillForm(): string[] {
    const { fields = [], submit } = this.#args;
    const targets = fields.map((field) => this.#target(field) as TracedTarget);
    const fills = fields.flatMap(({ value = '', secret }, at) =>
      this.#fill(targets[at] as TracedTarget, value, secret),
    );
    const last = targets.at(-1) as TracedTarget;
    if (!submit) return fills;
    if (last.field.submitsOnEnter) return [...fills, `${this.#source(last.field.locator)}.press('Enter')`];
    return [
      ...fills,
      `${this.#source(last.field.locator)}.evaluate((field) => field.closest('form')?.requestSubmit())`,
    ];
  }

  #fill({ field, locator }: TracedTarget, value: string, secret: string | undefined): string[] {
    const text = secret ? secretSource(secret) : stringLiteral(value);
    const keyboard = `${this.#page}.keyboard`;
    const choices = this.#call.trace.choices.filter((choice) => choice.value === value);
    switch (field.kind) {
      case 'toggle':
        return [
          `${this.#source(field.locator)}.${/^(?:true|on|yes|1|checked)$/i.test(value.trim()) ? 'check' : 'uncheck'}()`,
        ];
      case 'select':
        return [
          `${this.#source(field.locator)}.selectOption(${field.isMultiple ? listLiteral(value.split(/\s*[,\n]\s*/)) : text})`,
        ];
      case 'dropdown':
      case 'combobox':
        if (choices.length === 0)
          return field.kind === 'combobox' ? [`${this.#source(field.locator)}.fill(${text})`] : [];
        return [
          ...choices.flatMap(({ typed, option, opensList }) => [
            ...(opensList ? [`${this.#source(locator)}.click()`] : []),
            ...(typed ? [`${keyboard}.press('ControlOrMeta+a')`, `${keyboard}.type(${stringLiteral(typed)})`] : []),
            `${this.#source(option)}.click()`,
          ]),
          ...(choices.length > 1 ? [`${keyboard}.press('Escape')`] : []),
        ];
      case 'text':
      case 'rich':
      case 'picker':
        return [`${this.#source(field.locator)}.fill(${text})`];
      case 'segment':
        return [`${this.#source(field.locator)}.pressSequentially(${text})`];
      case 'editor':
        return [
          `${this.#source(locator)}.click({ force: true })`,
          `${keyboard}.press('ControlOrMeta+a')`,
          `${this.#scope.paste()}(${this.#page}, ${text})`,
        ];
      case 'terminal':
      case 'keys':
        return [`${this.#source(locator)}.click({ force: true })`, `${keyboard}.type(${text})`];
      default:
        throw new NotExportable(`the agent set a ${field.kind} that the page draws`);
    }
  }

  /** An action waits for its element to show, but fails at once if there are several. */
  #approach({ locator, revealedBy }: TracedTarget): string[] {
    const single = this.#scope.followsSearch ? [`expect(${this.#source(revealedBy ?? locator)}).toHaveCount(1)`] : [];
    return revealedBy ? [...single, `${this.#source(revealedBy)}.hover()`] : single;
  }

  #target({ ref, selector }: Arguments): TracedTarget | undefined {
    const name = ref ?? selector;
    if (name === undefined) return undefined;
    return this.#call.trace.targets.get(name) ?? { locator: undefined, field: { kind: 'other', locator: undefined } };
  }

  #source(locator: string | undefined): string {
    const checked = checkedLocator(locator);
    if (!checked) throw new NotExportable(`Playwright has no locator for the element of this ${this.#call.tool}`);
    return `${this.#page}.${checked}`;
  }
}

function positionOf(x: number | undefined, y: number | undefined): string | undefined {
  return x === undefined ? undefined : optionsLiteral({ x, y });
}
