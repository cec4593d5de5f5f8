import { ignore, withTimeout } from '../../common/waiting.js';
import type { Handle, Reading as SentReading } from '../../page/protocol.js';
import { FRAME_MARK, INDENT, indentOf } from '../../snapshot/lines.js';
import { applyPatch } from '../../snapshot/patch.js';
import type { Snapshot } from '../../snapshot/view.js';
import { ContextDestroyed, type IsolatedWorld } from '../frames/isolated-world.js';
import { askFeatures } from '../tab/feature.js';
import type { Operation } from '../tab/operation.js';

const FRAME_LINE = new RegExp(`^(.*)${FRAME_MARK}(\\d+)$`);
const DID_NOT_LOAD = '… the page did not load: reload it, or go back';
const MAX_FRAMES = 100;
/** A page that answers at all gets this many times the action's deadline for its walk: it may just be huge. */
const WALK_ALLOWANCE = 6;

type Reading = SentReading & { text: string };

export interface CaptureOptions {
  urls?: boolean;
  /** Walk the whole page, and use nothing of earlier readings. */
  fresh?: boolean;
  /** Read this element alone. */
  root?: { world: IsolatedWorld; handle: Handle };
  /** Until when a frame that is seen for the first time may finish loading. */
  settleUntil?: number;
}

/** A snapshot, and what a screenshot must hide of the page behind it. */
export interface Capture extends Snapshot {
  closedFrames: { world: IsolatedWorld; handle: Handle }[];
}

/** Reads the page through all of its frames, as one text. */
export function capture(operation: Operation, options: CaptureOptions = {}): Promise<Capture> {
  const read = (world: IsolatedWorld): Promise<Capture> => new Reader(operation, options).page(world);
  return options.root ? read(options.root.world) : operation.inMain(read);
}

class Reader {
  readonly #operation: Operation;
  readonly #options: CaptureOptions;
  readonly #children: IsolatedWorld[] = [];
  readonly #closedFrames: Capture['closedFrames'] = [];
  /** All frames together get one deadline, so many that hang cost no more than one. */
  #framePatience: number;

  constructor(operation: Operation, options: CaptureOptions) {
    this.#operation = operation;
    this.#options = options;
    this.#framePatience = operation.limits.actionTimeoutMs / 2;
  }

  async page(world: IsolatedWorld): Promise<Capture> {
    const { tab, limits } = this.#operation;
    const { redactor } = tab.environment;
    const { document } = tab;
    const { root } = this.#options;
    const [, reading] = await Promise.all([
      // A page that has just settled is not stuck.
      this.#options.settleUntil ?? this.#operation.call(world, 'ping'),
      this.#operation.step(() => this.#read(world, root?.handle), limits.actionTimeoutMs * WALK_ALLOWANCE),
    ]);
    const isErrorPage = reading.url.startsWith('chrome-error:');
    const text = isErrorPage ? DID_NOT_LOAD : await this.#withFrames(world, reading);
    if (!root) (await this.#operation.link()).worlds.children = this.#children;
    if (!world.owner) tab.noteTitle(isErrorPage ? '' : reading.title);
    return {
      serial: tab.refs.serial,
      document,
      title: redactor.text(tab.title),
      url: redactor.text(isErrorPage || world.owner ? tab.url : reading.url),
      // Redacted before it is searched or cut: a query could spell a secret out, and a cut could halve it.
      text: redactor.text(text).toWellFormed(),
      targetLine: reading.targetLine,
      closedFrames: this.#closedFrames,
    };
  }

  async #read(world: IsolatedWorld, root?: Handle): Promise<Reading> {
    const { refs, environment, url } = this.#operation.tab;
    const { urls = false, fresh } = this.#options;
    const request = { root, urls, fresh, protect: environment.protectsFields() };
    // If the document has gone meanwhile, the reading says so.
    if (world.url === '') await world.findDeclaredRoots().catch(ignore);
    const reading = await refs.number(world, async (numbering) => {
      const { known } = world;
      const previous = world.owner ? undefined : refs.previousPage(world, url);
      const { value, nextRef } = await world.call(
        'read',
        numbering,
        { ...request, knownSerial: known.serial },
        previous,
      );
      const text = applyPatch(known.text, value.patch);
      if (root === undefined && !urls) world.known = { serial: numbering.serial, text };
      if (value.traits && !world.owner) refs.notePage(world, { ...value, text, traits: value.traits });
      return { value: { ...value, text }, nextRef };
    });
    world.url = reading.url;
    if (request.protect) for (const entry of reading.protectedValues) environment.redactor.track(...entry);
    if (reading.text === '' && root === undefined) {
      reading.text = (await askFeatures(this.#operation.tab, (feature) => feature.readEmptyDocument?.(world))) ?? '';
    }
    return reading;
  }

  async #withFrames(world: IsolatedWorld, { text, frames }: Reading): Promise<string> {
    if (frames.length === 0) return text;
    const lines = text.split('\n');
    for (const [index, line] of lines.entries()) {
      const [, header, number] = (line.includes(FRAME_MARK) && FRAME_LINE.exec(line)) || [];
      const handle = frames[Number(number)];
      if (header === undefined || handle === undefined) continue;
      const inner = await this.#frame(world, handle);
      const indent = `\n${' '.repeat(indentOf(header))}${INDENT}`;
      if ('gap' in inner) this.#closedFrames.push({ world, handle });
      lines[index] =
        'gap' in inner
          ? `${header} (${inner.gap})`
          : `${header}${inner.text && `\n${inner.text}`.replaceAll('\n', indent)}`;
    }
    return lines.join('\n');
  }

  async #frame(parent: IsolatedWorld, handle: Handle, isRetry = false): Promise<{ text: string } | { gap: string }> {
    const operation = this.#operation;
    if (this.#children.length >= MAX_FRAMES) return { gap: 'not read: too many frames' };
    try {
      const { worlds } = await operation.link();
      const world = await this.#patiently(async () => {
        const child = await worlds.child(parent, handle);
        await child.call('ping');
        return child;
      });
      if (!world) return { gap: 'not responding' };
      const loadMs = (this.#options.settleUntil ?? 0) - performance.now();
      if (!world.url && loadMs > 0) {
        await operation.step(() => world.call('settle', loadMs).then(() => world.call('end')), loadMs + 2000);
      }
      const reading = await operation.step(() => this.#read(world));
      if (reading.url.startsWith('chrome-error:')) return { gap: 'did not load' };
      if (!operation.tab.environment.mayShow(reading.url)) return { gap: 'blocked by the domain rules' };
      this.#children.push(world);
      return { text: await this.#withFrames(world, reading) };
    } catch (error) {
      operation.signal.throwIfAborted();
      if (parent.isLost) throw error;
      if (error instanceof ContextDestroyed && !isRetry) return this.#frame(parent, handle, true);
      return { gap: error instanceof ContextDestroyed ? 'still loading' : 'not responding' };
    }
  }

  async #patiently<T>(work: () => Promise<T>): Promise<T | undefined> {
    const ms = Math.max(this.#framePatience, 200);
    const result = await withTimeout(this.#operation.step(work), ms, ignore);
    if (result === undefined) this.#framePatience = 0;
    return result;
  }
}
