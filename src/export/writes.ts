import type { Operation } from '../browser/tab/operation.js';
import { Writes } from '../browser/tab/writes.js';
import { kindOfName, wordsOf } from '../common/credentials/names.js';
import type { Write } from './recorded-call.js';
import { isStable } from './varying-text.js';

const MAX_FIELDS = 12;
/** A body with more fields than this holds the app's whole state, and only what was entered is the step's own. */
const MAX_OWN_FIELDS = 40;
const MIN_PART = 4;
/** Words, a small number or a truth value, as an app's own code writes them. */
const CONSTANT =
  /^(?:\p{Lu}?\p{Ll}{1,14}(?:[ _-]?\p{Lu}?\p{Ll}{1,14}){0,2}|\p{Lu}{2,12}(?:_\p{Lu}{2,12}){0,2}|\d{1,2})$/u;
/** Fields that depend on the data, the clock or the screen, and those that could be a part of a card. */
const VARYING_NAMES = new Set(
  `id ids uid uuid key nonce hash csrf rev revision version count total seq time date day month year hour minute second
  timestamp timezone offset duration width height x y scroll lang locale exp pin aa mm jj hh mn ss`.split(/\s+/),
);

/** The requests of this call that changed something on the page's own site, and succeeded. */
export function writesOf({ tab, startedAt, trace }: Operation, entered: readonly string[]): Write[] {
  const { network } = tab.logs;
  const { mayShow, mayInspect, redactor } = tab.environment;
  const requests = network.dataSince(startedAt);
  // What the next page sends as it loads is not the step's own.
  const navigation = requests.findIndex(({ request }) => request.isMainDocument);
  const values = [
    ...entered,
    ...trace.inputs
      .flatMap((input) => (input.type === 'selectOption' ? input.options : []))
      .flatMap((option) => ('value' in option ? option.value : [])),
  ];
  return (navigation < 0 ? requests : requests.slice(0, navigation + 1)).flatMap((logged) => {
    const { pageUrl, request } = logged;
    const hasSucceeded = (request.status ?? 400) < 400;
    if (!hasSucceeded || !tab.feature(Writes).isWrite(logged) || !mayShow(pageUrl) || !mayShow(request.url)) return [];
    const { requestBody = '', requestHeaders = {} } = network.detailsOf(logged) ?? {};
    const sent = fieldsOf(requestBody, requestHeaders['content-type'] ?? '').filter(
      ([name, value]) =>
        redactor.text(`${name}=${value}`) === `${name}=${value}` && !kindOfName(name) && isStable(name, []),
    );
    const ofEntered = sent.flatMap(([name, value]): [string, Write['fields'][string]][] => {
      if (value !== '' && values.includes(value) && !/^(?:true|false)$/.test(value)) return [[name, value]];
      const first = values
        .map((text) => text.split('\n', 1)[0] ?? '')
        .find((text) => text.length >= MIN_PART && !/^(?:true|false)$/.test(text) && value.includes(text));
      // Formatting puts tags among the words, and is the agent's work too.
      const formatted = value.replace(/<(?!\/?(?:b|strong|i|em|u|s|code)>)[^>]*>/g, '\n').split('\n');
      const part = first ?? formatted.find((run) => run.includes('<') && values.includes(run.replace(/<[^>]*>/g, '')));
      return part ? [[name, { part }]] : [];
    });
    // The agent knows what it entered. The rest is told only where it could read the request.
    const mayTellRest = mayInspect(pageUrl) && mayInspect(request.url) && sent.length <= MAX_OWN_FIELDS;
    const constants = sent.filter(
      ([name, value]) => mayTellRest && CONSTANT.test(value) && !wordsOf(name).some((word) => VARYING_NAMES.has(word)),
    );
    const fields = [...ofEntered, ...constants.filter(([name]) => !ofEntered.some(([other]) => other === name))];
    return {
      method: request.method,
      url: request.url,
      fields: Object.fromEntries(fields.slice(0, MAX_FIELDS)),
      holdsEntered: ofEntered.length > 0,
    };
  });
}

/** The `recordWrites` helper of an exported test reads a body in the same way. */
function fieldsOf(body: string, type: string): [name: string, value: string][] {
  if (type.startsWith('multipart/')) {
    // Playwright does not give a test the body of a request that holds a file.
    if (/; filename="[^"]/.test(body)) return [];
    return Array.from(body.matchAll(/; name="([^"]*)"\r\n\r\n([\s\S]*?)\r\n--/g), ([, name = '', value = '']) => [
      name,
      value,
    ]);
  }
  const leaves = (value: unknown, path: string[]): [string, string][] =>
    value !== null && typeof value === 'object'
      ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]))
      : [[path.join('.'), String(value)]];
  try {
    return leaves(JSON.parse(body), []);
  } catch {
    return type.includes('urlencoded') ? Object.entries(Object.fromEntries(new URLSearchParams(body))) : [];
  }
}
