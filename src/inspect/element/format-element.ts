import type { TabEnvironment } from '../../browser/tab/environment.js';
import { clip } from '../../common/text.js';
import { inertLine } from '../../snapshot/escape.js';
import { formatPlace, isOwn } from '../sources/place.js';
import type { ComponentSite } from './component.js';
import type { StyleDeclaration, StyleRule, StyleTrace } from './element-lookup.js';
import type { ElementData } from './inspect-element.js';

const PART_CHARS = 300;

/** An element's description as the model reads it. */
export function formatElement(element: ElementData, { redactor }: TabEnvironment): string {
  const { control, tag, sites, locator, styles, rules } = element;
  const short = (text: string): string => clip(redactor.text(text), PART_CHARS);
  const ruleText = ({ selector, place, isBrowserDefault }: StyleRule): string => {
    if (isBrowserDefault) return "the browser's default";
    const where =
      place?.line || place?.status === 'library'
        ? formatPlace(place)
        : place && `built from ${formatPlace(place)}, line unknown`;
    return `${short(selector)} ${where ?? (selector.endsWith(' attribute') ? '' : 'made by a script')}`.trim();
  };
  const declarationText = (each: StyleDeclaration): string =>
    `${ruleText(each)} {${short(each.text)}}${each.isInherited ? ' on an ancestor' : ''}`;
  const traceText = ({ property, value, winner, overridden, isAnimated }: StyleTrace): string =>
    [
      `${property}: ${short(value) || '(none)'} ${winner ? `from ${declarationText(winner)}` : 'with no rule that sets it'}`,
      ...overridden.map(
        (each) =>
          `${each.isValid ? (each.isInherited && !winner?.isInherited ? 'then' : 'over') : 'ignoring the invalid'} ${declarationText(each)}`,
      ),
      ...(isAnimated ? ['but an animation or transition is changing it'] : []),
    ].join(', ');
  const code = sites.find(({ place }) => isOwn(place))?.place?.code;
  const lines = [
    ...(code ? [`code: ${code}`] : []),
    `tag: ${short(tag)}`,
    `box: ${boxText(element)}`,
    `locator: ${locator ?? 'none, since Playwright cannot reach it'}`,
    ...styles.map(traceText),
    ...rules.map((rule) => `rule: ${ruleText(rule)}`),
  ];
  return [`${control} ${inertLine(originText(element))}`, ...lines.map(inertLine)].join('\n');
}

/** `in <SubmitButton> src/SubmitButton.tsx:6, used at src/Signup.tsx:38 in <Signup>` */
function originText({ framework, sites }: ElementData): string {
  const name = ({ component }: ComponentSite): string => (component ? `<${component}>` : '');
  const where = ({ place }: ComponentSite): string =>
    place ? formatPlace(place) + (place.line || place.status === 'library' ? '' : ' (line unknown)') : '';
  const firstOwn = sites.findIndex(({ place }) => isOwn(place));
  // Of a library's own components, only the one that the app uses is of interest.
  const [inner, ...outer] = sites.filter((site, at) => at === Math.max(firstOwn - 1, 0) || isOwn(site.place));
  if (!inner?.place && firstOwn < 0) {
    const why = framework
      ? `this ${framework} build does not tell it`
      : 'no development build or previewed HTML file accounts for it';
    return `${inner?.component ? `in ${name(inner)}; ` : ''}(source unknown: ${why})`;
  }
  const words = (...parts: string[]): string => parts.filter(Boolean).join(' ');
  const uses = outer.map((site) => words('used at', where(site), site.component ? `in ${name(site)}` : ''));
  return [words('in', name(inner ?? {}), where(inner ?? {})), ...uses].join(', ');
}

function boxText({ box, layout }: ElementData): string {
  const round = (value: number): number => Math.round(value * 10) / 10;
  const size = box ? `${round(box.width)}×${round(box.height)} at ${round(box.x)},${round(box.y)}` : 'not rendered';
  const shown = Object.entries(layout).filter(([, value]) => !/^(?:0px|static|)$/.test(value));
  return [size, ...shown.map(([name, value]) => `${name} ${value}`)].join('; ');
}
