import { z } from 'zod';

export const FLOW_VERSION = 1;
export const MAX_STEPS = 200;

/** A flow file is as trusted as any other file of the project, so it can hold only tools that ask nothing. */
export const STEP_TOOLS = [
  'navigate_page',
  'click_element',
  'type_in_page',
  'fill_form',
  'hover_element',
  'drag_element',
  'handle_dialog',
  'read_page',
  'set_conditions',
] as const;

/** What is compared after each step, the worst first. Each fact is one line. */
export const FACT_KINDS = ['errors', 'requests', 'url', 'sockets', 'text', 'storage', 'layout'] as const;
export type FactKind = (typeof FACT_KINDS)[number];
export type Facts = Record<FactKind, string[]>;

const path = z.string().regex(/^\/(?![/\\])/, 'expected a path, such as /cart');

/** The arguments of `open_local_preview` that start the app, or only `url` for a server that we do not start. */
const app = z.strictObject({ path: z.string().optional(), command: z.string().optional(), url: z.string().optional() });

const step = z
  .strictObject({
    tool: z.enum(STEP_TOOLS),
    args: z.record(z.string(), z.unknown()),
    /** For a step in a popup: which of them, from 1. */
    popup: z.int().positive().optional(),
    /** The baseline. `text` is a patch on the step before, and `unsteady` lists facts that come and go by themselves. */
    caused: z.partialRecord(z.enum([...FACT_KINDS, 'unsteady']), z.array(z.string())).optional(),
  })
  .refine(({ args }) => args.url === undefined || path.safeParse(args.url).success, 'expected url to be a path');

const answer = z.strictObject({
  /** Such as `POST /api/orders`, with the name of a GraphQL operation after it. */
  request: z.string(),
  status: z.int().min(200).max(599),
  type: z.string().optional(),
  /** Those that a page may act on, such as `location` or `hx-redirect`. */
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
  isRead: z.literal(true).optional(),
  /** A sign-in cannot be answered from a recording, so this one is really sent, if the person agrees. */
  isSignIn: z.literal(true).optional(),
});

export const flowSchema = z.strictObject({
  version: z.literal(FLOW_VERSION),
  app,
  /** The flow that it begins with. */
  after: z.string().optional(),
  /** Where the page's clock starts. */
  time: z.iso.datetime(),
  /** Set if it needs data that the server no longer has, so that every read is answered from the recording. */
  readsAreRecorded: z.literal(true).optional(),
  steps: z.array(step).min(1).max(MAX_STEPS),
  answers: z.array(answer).refine((all) => all.filter((each) => each.isSignIn).length <= 1, 'expected one sign-in'),
});

export type App = z.output<typeof app>;
export type Step = z.output<typeof step>;
export type Answer = z.output<typeof answer>;
export type Flow = z.output<typeof flowSchema>;

/** A flow or a route, as it is replayed. */
export interface Scenario extends Pick<Flow, 'app' | 'time' | 'readsAreRecorded' | 'steps' | 'answers'> {
  kind: 'flow' | 'route';
  /** For a route, its path. */
  name: string;
  /** The steps of the flows that it begins with. They are run, and not compared. */
  setup: Step[];
  /** For a route, the flow whose cookies and storage it starts with. */
  signIn?: Scenario;
}

export function factsOf(list: (kind: FactKind) => string[]): Facts {
  return Object.fromEntries(FACT_KINDS.map((kind) => [kind, list(kind)])) as Facts;
}

/** The path that it loads first. The schema has checked that a step's `url` is one. */
export function startPathOf({ setup, steps }: Scenario): string | undefined {
  return (setup[0] ?? steps[0])?.args.url as string | undefined;
}

export function signInOf({ answers }: Pick<Flow, 'answers'>): Answer | undefined {
  return answers.find(({ isSignIn }) => isSignIn);
}
