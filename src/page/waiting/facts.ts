/** A `task` is one that the page posts to itself, as React does. `local` work is the browser's own, such as a database's. */
export type WorkKind =
  'timer' | 'interval' | 'animation' | 'frame' | 'task' | 'request' | 'stream' | 'image' | 'local' | 'message';

/**
 * What work does to the page. `clock` only tells the time, or blinks. `alters` removes or restyles something, or acts outside the
 * document. `adds` shows something new.
 */
export const EFFECTS = ['none', 'clock', 'alters', 'adds'] as const;
export type Effect = (typeof EFFECTS)[number];

/** Ends the name of a quick loop that has had no effect in many rounds. */
export const IDLE_SO_FAR = 'which has changed nothing so far';

/** What the code that is running was called by: the action's input, the work that ran last, or what no hook sees. */
export type Caller = 'input' | 'work' | 'unknown';

export interface WorkDetails {
  delay?: number;
  /** How a result names it. */
  label?: string;
  /** What tells it from other work of the same code, such as a request's path. */
  subject?: string;
  /** The least that it does by itself. */
  effect?: Effect;
  /** The start of its callback's source. */
  code?: string;
  /** Whether a first message may only say that the answer will follow. */
  mayAcknowledge?: boolean;
  /** Nothing was sent on it, but a write was made, whose outcome the server may push. */
  followsWrite?: boolean;
  /** Whether a field's `input` event started it. */
  followsTyping?: boolean;
}

/** `again`: it stays open, as an interval or a socket does. `failed`: it did not get to do what it usually does. */
export type Ending = 'done' | 'again' | 'failed';

export type Happening =
  /** A watch starts with an `action` or a `load`, and ends with `rest`. Changes are unknown until we are `observing`. */
  | { type: 'action' | 'load' | 'rest' | 'observing' }
  | { type: 'frame'; scene: Scene }
  /** All messages to one socket, worker or port share its `id`. */
  | ({ type: 'began'; id: number; kind: WorkKind; stack: string; by: Caller } & WorkDetails)
  /** `isShared`: its callback may serve others too, as a scheduler's does. */
  | { type: 'ran'; id: number; ending: Ending; isShared?: boolean }
  | { type: 'cancelled'; id: number; by: Caller }
  /** `isUnseen`: no snapshot shows it. `isRepeat`: the same node has changed in this way before. */
  | { type: 'changed'; effect: Effect; by: Caller; isUnseen?: boolean; isRepeat?: boolean };

/** One thing that happened in a document, at a time by its `performance.now()`. */
export type Fact = Happening & { at: number };

/** What earlier work from one place in the app's code did, with all that it started. */
export interface Lesson {
  effect?: Effect;
  /** How many messages had come by its last change. */
  messages?: number;
  /** Whether it goes on and on: a request that outlasted a wait, or a loop with no end. */
  stands?: boolean;
  /** Kept under the label of a kind of peer: how many results have named it since it last brought late news. */
  namedInVain?: number;
}

/** The work from one place that has led to itself, `rounds` times so far. */
export interface Loop {
  since: number;
  rounds: number;
  effect?: Effect;
  changedAt?: number;
  /** The last request on the way. */
  asks?: string;
}

/** Work that has begun and not ended. */
export interface Work extends Omit<WorkDetails, 'effect'> {
  kind: WorkKind;
  place: string;
  startedAt: number;
  loop: Loop;
  sent: number;
  heard: number;
  /** When it last ran, or sent a message. */
  activeAt: number;
}

/** What a loading page shows: its interface or content, nothing at all, or only a sign that it is starting. */
export type Stage = 'shown' | 'blank' | 'splash';

/** How far a load has come. `timeToContentMs` is for how long it showed nothing of use. */
export interface Startup {
  stage: Stage;
  timeToContentMs: number;
  progressAt: number;
}

/** The document at one frame of a wait. */
export interface Scene {
  now: number;
  lastFrameAt: number;
  /** When there last was work to wait for, and when the wait runs out. */
  workedAt: number;
  deadline: number;
  startup?: Startup;
  /** Whether the document is loading, unless it was stuck at that before the action. */
  isLoading?: boolean;
  /** Whether a spinner, or words such as "Saving…", came and are still there. */
  isBusy?: boolean;
  /** A short message that came and is still there. A `toast` floats over the page or is an alert. */
  message?: 'plain' | 'toast';
  /** A frame that is hidden gets no animation frames. */
  isFramed?: boolean;
  /** Whether the caller has come to wait for what was named as pending. */
  isPatient?: boolean;
}

/** What the facts add up to. */
export interface Account {
  action: { hasShownNews: boolean; changedAt: number; progressAt: number };
  lessons: ReadonlyMap<string, Lesson>;
  work(named: boolean): Work[];
}
