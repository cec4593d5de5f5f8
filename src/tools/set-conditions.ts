import { z } from 'zod';
import { Conditions, type ConditionsState, conditionsOf } from '../browser/conditions/conditions.js';
import { holdsCode, isAnswered } from '../browser/conditions/mock.js';
import { globProblem } from '../browser/conditions/url-glob.js';
import { loadAgain } from '../browser/tab/navigation.js';
import type { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { denial, invalidCall } from '../common/failure.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';
import type { PageData } from './shared/report.js';
import { performAction } from './shared/run-on-tab.js';

/** What `set_conditions` says: how the page changed, and all the conditions that now hold. */
export interface ConditionsData extends PageData {
  conditions: ConditionsState;
}

const MAX_MOCKS = 20;
const MAX_BODY_CHARS = 1_000_000;
const MAX_DELAY_MS = 600_000;
const MAX_ADVANCE_MS = 100 * 365 * 24 * 3_600_000;

/** A refinement keeps the bounds out of the schema that a model is shown. */
const whole = (least: number, most: number): z.ZodOptional<z.ZodNumber> =>
  z
    .number()
    .refine(
      (value) => Number.isInteger(value) && value >= least && value <= most,
      `expected a whole number from ${least} to ${most}`,
    )
    .optional();

const mock = z
  .strictObject({
    url: z
      .string()
      .trim()
      .min(1)
      .superRefine((glob, context) => {
        const problem = globProblem(glob);
        if (problem) context.addIssue(problem);
      })
      .describe('Glob: /api/items/*'),
    method: optionalText
      .refine((method) => !method || /^\s*(?:[a-z]{3,10}|\*)\s*$/i.test(method), 'expected one method, such as POST')
      .transform((method) => method?.trim().toUpperCase().replace('*', '') || undefined)
      .optional(),
    status: whole(200, 599),
    body: z
      .preprocess(
        asJsonText,
        z.string().refine(({ length }) => length <= MAX_BODY_CHARS, `expected at most ${MAX_BODY_CHARS} characters`),
      )
      .optional(),
    delayMs: whole(0, MAX_DELAY_MS),
    abort: z.boolean().optional(),
  })
  .refine((each) => !(each.abort && isAnswered(each)), 'abort goes with neither status nor body')
  .refine(
    (each) => each.abort || isAnswered(each) || each.delayMs !== undefined,
    'give status, body, delayMs or abort',
  );

function isIsoTime(text: string): boolean {
  const day = /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/.exec(text)?.[1];
  return z.iso.date().safeParse(day).success && !Number.isNaN(Date.parse(text));
}

export const setConditions = definePageTool({
  name: 'set_conditions',
  description:
    "Mock, delay or fail a local page's requests, go offline, or set or advance its clock. Holds until reset.",
  input: z
    .strictObject({
      pageId,
      mocks: z.array(mock).optional(),
      offline: z.boolean().optional(),
      time: optionalText
        .refine((time) => !time || isIsoTime(time), 'expected an ISO time, such as 2030-01-31T09:00:00Z')
        .describe('ISO'),
      advanceMs: whole(0, MAX_ADVANCE_MS),
      reset: z.boolean().optional(),
    })
    .refine(
      ({ mocks, offline, time, advanceMs, reset }) =>
        (mocks ?? offline ?? time ?? advanceMs ?? (reset || undefined)) !== undefined,
      'give mocks, offline, time, advanceMs or reset',
    ),
  effect: 'change',
  whileDialog: 'refuse',
  label: ({ reset, mocks }) =>
    labelled(reset && !mocks ? 'Reset conditions' : 'Set conditions', mocks?.map(({ url }) => url).join(', ')),

  async run(changes, operation, context): Promise<BrowserOutput<ConditionsData>> {
    const { tab } = operation;
    const { mocks = [], offline, time, advanceMs, reset } = changes;
    const movesClock = time !== undefined || Boolean(advanceMs);
    const sets = mocks.length > 0 || offline || movesClock;
    if (sets) requireConditionable(tab);
    const kept = reset ? [] : (conditionsOf(tab)?.state.mocks ?? []);
    if (new Set([...kept, ...mocks].map(({ method, url }) => `${method} ${url}`)).size > MAX_MOCKS) {
      throw invalidCall(`A page can have at most ${MAX_MOCKS} mocks. Pass reset with these.`);
    }
    const code = mocks.filter(holdsCode).map(({ body }) => body);
    if (code.length > 0) await context.permitCode(code.join('\n'), tab.url);

    const conditions = conditionsOf(tab) ?? new Conditions(tab, context.tabs);
    const text = [
      sets ? 'Conditions set.' : 'Conditions lifted.',
      mocks.length > 0 && 'Mocks meet the requests from now on.',
      movesClock && "The server's clock, and the expiry of cookies, stay real.",
    ];
    const stopFollowing = awaitRequests(operation);
    const output = await performAction(context, operation, async () => {
      const wasCutOff = conditions.state.offline && tab.connection.activity.unreachable;
      await operation.input(() => conditions.change(changes));
      if (wasCutOff && !conditions.state.offline) await loadAgain(operation);
      return { text: text.filter(Boolean).join(' ') };
    }).finally(stopFollowing);
    return { ...output, data: output.data && { ...output.data, conditions: conditions.state } };
  },
});

function requireConditionable(tab: Tab): void {
  if (tab.owner === 'person') {
    throw denial('denied', "This tab is the user's own. Open the page in a tab of yours, and set conditions there.");
  }
  if (!tab.environment.maySetConditions(tab.url)) {
    throw denial('denied', 'Conditions are only for previews and pages on loopback. (rule: conditions: local)');
  }
}

/** What an old timer starts is usually none of an action's business. Here, making it fire is the action. */
function awaitRequests({ tab }: Operation): () => void {
  const { requests, activity } = tab.connection;
  const stop = requests.on('started', (request) => {
    if (request.type === 'fetch' || request.type === 'xhr') activity.start(request, `${request.method} ${request.url}`);
  });
  const stopAnswers = requests.on('responded', ({ request }) => request.type === 'fetch' && activity.finish(request));
  return () => {
    stop();
    stopAnswers();
  };
}

/** Models often send JSON itself for a body. What JSON cannot hold is left for the schema to refuse. */
function asJsonText(body: unknown): unknown {
  try {
    return typeof body === 'object' ? JSON.stringify(body) : body;
  } catch {
    return body;
  }
}
