import { TUNING } from './decide.js';
import { type Caller, EFFECTS, type Effect, type Fact, type Lesson, type Loop, type Work } from './facts.js';
import { isLongTimer, originOf, placeOf } from './places.js';

type Of<Type> = Extract<Fact, { type: Type }>;

/** An action, or a load. */
interface Action {
  startedAt: number;
  isLoad: boolean;
  hasShownNews: boolean;
  /** When its work last changed the page, and last asked its server for something new. */
  changedAt: number;
  progressAt: number;
  /** Whether a result has named some of its work, which is then followed past the end of the watch. */
  isPending?: boolean;
  /** The longest debounce of its typing that has run out. */
  debounceMs?: number;
  hasAnimated?: boolean;
}

interface Entry extends Work {
  action: Action;
  site: string;
  /** Its own place and those of the work that led to it, each with its latest round. */
  lineage: Map<string, Loop>;
  wasNamed: boolean;
  isDebounce: boolean;
  /** The label of the last message on the way to it. */
  peer: string | undefined;
}

const MAX_ROUTINES = 2000;

function greater(one: Effect = 'none', other: Effect = 'none'): Effect {
  return EFFECTS.indexOf(one) > EFFECTS.indexOf(other) ? one : other;
}

/**
 * Adds facts up to what each action has under way, and to lessons. It touches no DOM. Work is the action's unless
 * something that was going on anyway started it. So work of unknown cause is waited for, and may be taken for the action's.
 */
export class Ledger {
  action: Action = { startedAt: 0, isLoad: true, hasShownNews: false, changedAt: 0, progressAt: 0 };
  isWatching = true;
  /** What else than the watched action has changed the page: an earlier one, or only the page itself. */
  lateChange: 'earlier' | 'page' | undefined = 'page';
  lessons = new Map<string, Lesson>();
  /** The lessons that have changed since they were last handed over. */
  readonly news = new Map<string, Lesson>();
  /** The requests since the action began, by label: true if each was sent by work that was going on anyway. */
  readonly requests = new Map<string, boolean>();
  /** The delays of the quick timers that the page may keep going by itself, by id. */
  readonly polls = new Map<number, number>();
  readonly #open = new Map<number, Entry[]>();
  /** The places whose work has run: true while all that came of it is known. */
  readonly #tried = new Map<string, boolean>();
  /** The stacks from which the page starts work by itself. */
  readonly #routine = new Set<string>();
  /** The latest work to have run from each place. */
  readonly #runs = new Map<string, Entry>();
  /** `cancelled` is the last work that the running code has cancelled. */
  #running: { id: number; entries: Entry[]; isShared: boolean; cancelled?: Entry } = {
    id: 0,
    entries: [],
    isShared: false,
  };
  #seesChanges = false;

  /** For a change, returns whose it was. */
  add(fact: Fact): 'action' | 'earlier' | undefined {
    const { type, at } = fact;
    if (fact.type === 'changed') return this.#change(fact);
    if (fact.type === 'began') this.#begin(fact);
    else if (fact.type === 'ran') this.#run(fact);
    else if (fact.type === 'cancelled') this.#cancel(fact);
    else if (type === 'observing') this.#seesChanges = true;
    else if (type !== 'frame') {
      this.isWatching = type !== 'rest';
      this.lateChange = undefined;
      if (type === 'rest') return undefined;
      this.#runs.clear();
      this.requests.clear();
      this.action = { startedAt: at, isLoad: type === 'load', hasShownNews: false, changedAt: 0, progressAt: at };
    }
    return undefined;
  }

  /** The last action's open work, and with `named` what the results of earlier ones named. */
  work(named: boolean): Work[] {
    return [...this.#open.values()].flat().filter((each) => each.action === this.action || (named && each.wasNamed));
  }

  /** Records that a result has named this work. */
  name(pending: Work[]): void {
    const unanswered = (pending as Entry[]).filter(({ kind, action }) => kind === 'message' && !action.isPending);
    for (const peer of new Set(unanswered.map(({ label = '' }) => label))) {
      this.#learn(peer, { namedInVain: (this.lessons.get(peer)?.namedInVain ?? 0) + 1 });
    }
    for (const work of pending as Entry[]) work.wasNamed = work.action.isPending = true;
  }

  /** Learns that the places whose work has run to no effect are harmless. `pending` is what may still have one. */
  learnHarmless(pending: Work[], now: number): void {
    for (const { kind, wasNamed, startedAt, place } of pending as Entry[]) {
      if (kind === 'request' && wasNamed && now - startedAt > TUNING.loopMs) this.#learn(place, { stands: true });
    }
    const unfinished = new Set((pending as Entry[]).flatMap(({ lineage }) => [...lineage.keys()]));
    for (const [place, isKnown] of this.#tried) {
      if (unfinished.has(place)) continue;
      if (isKnown && !this.lessons.get(place)?.effect) this.#learn(place, { effect: 'none' });
      this.#tried.delete(place);
    }
  }

  #isFollowing(at: number): boolean {
    return this.isWatching || (!!this.action.isPending && at - this.action.startedAt < TUNING.horizonMs);
  }

  /** The work that the running code descends from, as far as is known. */
  #callers(by: Caller, at: number): Entry[] {
    if (by !== 'unknown') return by === 'work' ? this.#running.entries : [];
    return [...this.#runs.values()]
      .filter(({ activeAt }) => activeAt <= at && at - activeAt < TUNING.blameMs)
      .sort((a, b) => a.activeAt - b.activeAt);
  }

  #begin(fact: Of<'began'>): void {
    const { id, kind, by, at, delay = 0 } = fact;
    const origin = originOf(fact);
    const { stack, site } = origin;
    const isRoutine = this.#routine.has(stack);
    const callers = by === 'unknown' && isRoutine ? [] : this.#callers(by, at);
    const own = callers.findLast(({ action }) => action === this.action);
    const mayBeOwn = by === 'unknown' || (this.#running.isShared && callers[0]?.site !== site);
    const isOwn = by === 'input' ? this.isWatching : this.#isFollowing(at) && (!!own || (mayBeOwn && !isRoutine));
    if (isOwn && by === 'unknown') this.#doubtAll();
    this.#noteBackground(fact, isOwn);
    const parent = isOwn ? own : callers.at(-1);
    const action = isOwn ? this.action : parent?.action;
    if (this.#routine.size > MAX_ROUTINES) this.#routine.clear();
    if (!isOwn && by !== 'input' && !parent?.wasNamed) this.#routine.add(stack);
    if (!action || at - action.startedAt > TUNING.forgetMs) return;

    // One helper may set all of a page's timers. One that replaces another is then a debounce, and no poll's next round.
    const isRestart = by === 'work' && parent?.site === site && this.#running.cancelled?.site === site;
    const place = isRestart ? `${stack} restarted` : placeOf(origin, parent);
    // What an earlier action still expected from a socket cannot be told from what this one does.
    const peers = this.#open.get(id)?.filter((peer) => peer.action === action || (peer.wasNamed && !peer.heard)) ?? [];
    const twin = peers.find((peer) => peer.action === action && peer.place === place);
    if (twin) {
      Object.assign(twin, { sent: twin.sent + 1, activeAt: at });
      return;
    }
    const isRemote = kind === 'request' || kind === 'stream';
    const label = fact.label ?? (isRemote ? parent?.label : undefined);
    // A timer that repeats asks nothing, though a request may have started the first.
    const asks = isRemote ? label : kind === 'interval' || parent?.place === place ? undefined : parent?.loop.asks;
    const lineage = new Map(parent?.lineage);
    const last = lineage.get(place);
    // A poll asks the same again, but for a counter or a time.
    const isRound = last && (!isRemote || numberless(last.asks) === numberless(asks));
    const loop = isRound ? { ...last, rounds: last.rounds + 1, asks } : { since: at, rounds: 0, asks };
    if (kind === 'request' && !isRound) action.progressAt = at;
    if (isRound && !isRestart && action.isLoad && delay > TUNING.pauseMs) this.#learn(place, { stands: true });
    lineage.set(place, loop);
    const isDebounce = kind === 'timer' && !!fact.followsTyping && delay > TUNING.frameMs && delay <= TUNING.replyMs;
    const { code, mayAcknowledge, followsWrite } = fact;
    const entry: Entry = {
      ...{ kind, delay: fact.delay, label, code, mayAcknowledge, followsWrite, isDebounce },
      ...{ place, site, action, lineage, loop, startedAt: at, activeAt: at, sent: 1, heard: 0 },
      wasNamed: parent?.wasNamed ?? false,
      peer: kind === 'message' ? label : parent?.peer,
    };
    this.#open.set(id, [...peers, entry]);
    // A debounce may hand the text to the app and show nothing, so it is never harmless.
    if (fact.effect || isDebounce || isRestart) this.#blame(entry, fact.effect ?? 'alters', at);
    if (kind === 'message' && !this.#tried.has(place)) this.#tried.set(place, true);
  }

  #noteBackground({ id, kind, by, label, delay = 0 }: Of<'began'>, isOwn: boolean): void {
    const mayRepeat = kind === 'interval' || (kind === 'timer' && (!isOwn || this.action.isLoad));
    if (mayRepeat && delay <= TUNING.pollMs) this.polls.set(id, delay);
    if (kind !== 'request' || !label || !this.isWatching) return;
    const isUnprompted = !isOwn && by === 'work' && !this.#running.isShared;
    this.requests.set(label, isUnprompted && this.requests.get(label) !== false);
  }

  #run({ id, at, ending, isShared = false }: Of<'ran'>): void {
    // A request ends with several events.
    const entries = this.#open.get(id) ?? (id === this.#running.id ? this.#running.entries : []);
    this.#running = { id, entries, isShared };
    if (ending !== 'again') this.#close(id);
    for (const entry of entries) {
      const { kind, place, loop } = entry;
      this.#try(entry);
      if (ending === 'failed') this.#doubt(entry);
      const isQuick = kind === 'request' && ending === 'done' && at - entry.startedAt < TUNING.loopMs;
      if (isQuick && this.lessons.get(place)?.stands) this.#learn(place, { stands: false });
      if (entry.isDebounce) entry.action.debounceMs = Math.max(entry.action.debounceMs ?? 0, entry.delay ?? 0);
      entry.action.hasAnimated ||= kind === 'animation';
      if (kind === 'interval') loop.rounds++;
      if (at - loop.since > TUNING.horizonMs) this.#noteEndless(entry);
      if (kind === 'message') entry.heard++;
      entry.activeAt = at;
      if (entry.action === this.action || loop.rounds === 0) this.#runs.set(place, entry);
    }
  }

  /** Work that a later action cuts off has not shown what it does. */
  #cancel({ id, by, at }: Of<'cancelled'>): void {
    for (const entry of this.#open.get(id) ?? []) {
      if (by === 'work' && entry.kind === 'timer') this.#running.cancelled = entry;
      const isOwnDoing =
        entry.action === this.action || this.#callers(by, at).some((one) => one.action === entry.action);
      // A long timer that the page clears by itself is a watchdog, as a socket has for its pings.
      const { effect } = this.lessons.get(entry.place) ?? {};
      if (isLongTimer(entry) && (effect || (!this.isWatching && by !== 'input')))
        this.#learn(entry.place, { effect: effect ?? 'none' });
      else if (!isOwnDoing && entry.loop.rounds === 0) this.#doubt(entry);
      else if (!isOwnDoing) this.#noteEndless(entry);
    }
    this.#close(id);
  }

  #close(id: number): void {
    this.#open.delete(id);
    this.polls.delete(id);
  }

  #change({ at, by, effect, isUnseen, isRepeat }: Of<'changed'>): 'action' | 'earlier' | undefined {
    const callers = this.#callers(by, at);
    const isOwn = this.isWatching && callers.some(({ action }) => action === this.action);
    const isShared = by === 'work' && this.#running.isShared;
    for (const entry of callers) {
      if (isUnseen && entry.action.isLoad) continue;
      if (by === 'work') this.#blame(entry, effect, at);
      else this.#doubt(entry);
    }
    const isTicker = isRepeat && by === 'work' && !isOwn && callers.every(({ loop }) => loop.rounds > 0);
    if (isUnseen || effect === 'clock' || isTicker) return undefined;
    if (by === 'unknown' && this.#isFollowing(at)) this.#doubtAll();
    // A scheduler draws for all who asked, so what ran just before may be behind it too.
    for (const entry of isShared ? this.#callers('unknown', at) : []) {
      if (entry.loop.rounds === 0 && !callers.includes(entry)) this.#doubt(entry);
    }
    if (this.isWatching && (by !== 'work' || isOwn || (isShared && !callers.some(({ wasNamed }) => wasNamed)))) {
      if (by !== 'input') this.action.changedAt = at;
      this.action.hasShownNews ||= effect === 'adds';
      return 'action';
    }
    const isEarlier = callers.some(({ action, loop, wasNamed }) => !action.isLoad && (wasNamed || loop.rounds === 0));
    this.lateChange = isEarlier ? 'earlier' : (this.lateChange ?? 'page');
    return isEarlier ? 'earlier' : undefined;
  }

  #blame(entry: Entry, effect: Effect, at: number): void {
    entry.loop.changedAt = at;
    const isLate = entry.wasNamed || !this.isWatching;
    if (entry.peer && isLate && effect === 'adds' && !entry.action.isLoad) this.#learn(entry.peer, { namedInVain: 0 });
    for (const [place, loop] of entry.lineage) {
      // Only a loop is a clock. What started it, or shows a time once, brings news.
      const own = effect !== 'clock' || (loop === entry.loop && loop.rounds > 0) ? effect : undefined;
      if (!own) this.#tried.set(place, false);
      else this.#learn(place, { effect: greater(this.lessons.get(place)?.effect, own) });
      loop.effect = own ? greater(loop.effect, own) : loop.effect;
    }
    if (entry.kind === 'message') this.#learn(entry.place, { messages: Math.floor(entry.heard / entry.sent) || 1 });
  }

  /** A loop that asks no server, brings no news and does not end by itself is a page's watch on its own state. */
  #noteEndless({ place, loop }: Entry): void {
    if (loop.rounds > 0 && !loop.asks && loop.effect !== 'adds') this.#learn(place, { stands: true });
  }

  /** A loop that goes on was not behind the gap for which it was doubted. */
  #try({ place, loop }: Entry): void {
    this.#tried.set(place, this.#seesChanges && (loop.rounds > 0 || (this.#tried.get(place) ?? true)));
  }

  #doubt({ lineage, loop, place: own }: Entry): void {
    if (loop.rounds > 0 && this.lessons.get(own)?.effect === 'none') return;
    for (const place of lineage.keys()) {
      this.#tried.set(place, false);
      if (this.lessons.get(place)?.effect === 'none') this.#learn(place, { effect: undefined });
    }
  }

  /** Where a chain of causes has a gap, any of the action's work so far may lie before the gap. */
  #doubtAll(): void {
    for (const entry of this.#runs.values()) if (entry.action === this.action) this.#doubt(entry);
    // The page may hear of the end of an animation or an image before we do.
    for (const entry of this.work(false) as Entry[]) if (/animation|image/.test(entry.kind)) this.#doubt(entry);
  }

  #learn(place: string, change: Lesson): void {
    const known = this.lessons.get(place) ?? {};
    if (Object.entries(change).every(([key, value]) => known[key as keyof Lesson] === value)) return;
    for (const lessons of [this.lessons, this.news]) lessons.set(place, { ...known, ...change });
  }
}

function numberless(text = ''): string {
  return text.replace(/[\w.-]*\d[\w.-]*/g, '0');
}
