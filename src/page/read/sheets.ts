import { splitList } from './selectors.js';

/** A style rule that shows something while the pointer is over something else. */
export interface HoverRule {
  /** Matches what is shown, whether or not anything is hovered. */
  shown: string;
  /** Matches what has to be hovered. */
  trigger: string;
  /** It only moves the element, which shows it if it was kept off screen. */
  onlyMoves: boolean;
}

/** What a reading needs to know of some style sheets. */
export interface Digest {
  /** Selectors that can give different looks to elements with the same line of tags and classes. */
  distinguishing: string[];
  /** Selectors that can do so even among the elements that they match: by their container, or by `attr()`. */
  perElement: string[];
  /** Selectors of elements to which `::before` or `::after` may add anything. */
  addingContent: string[];
  /** Selectors of elements to which `::before` or `::after` may add words or signs. */
  addingText: string[];
  hovering: HoverRule[];
  /** False when there are rules that we cannot follow, such as those of a sheet from another origin. */
  complete: boolean;
}

/** The digest of one sheet, with what it depends on. */
export interface SheetDigest extends Digest {
  imports: CSSImportRule[];
  /** How many rules it had at its top level, if they could be read. */
  rules?: number;
  /** Its media queries, and whether each matched. */
  media: Map<string, boolean>;
}

/** Declarations that can change a reading. A custom property can stand for anything, and `float` changes `display`. */
const SHAPES_LOOK =
  /(?:^|; )(?:--|(?:all|bottom|clip|clip-path|color|content|content-visibility|cursor|display|filter|flex-direction|flex-flow|float|font|font-size|font-weight|inset|left|opacity|order|position|right|scale|text-indent|top|transform|translate|visibility|zoom):|background|mask|border-bottom|grid-template|fill|margin[\w-]*: [^;]*-|-webkit-text-fill|list-style|overflow|text-decoration|user-select|white-space|-webkit-line-clamp)/;
/** What tags and classes alone do not decide: ids, attributes, siblings, and states such as `:hover` and `:nth-child`. */
const CIRCUMSTANTIAL = /[#[+~]|(?<!:):(?!:|is\(|where\(|not\()/;
const ESCAPE = /\\./g;
const GENERATED_BOX = /::(?:before|after)/g;
/** What `::before` and `::after` can say that is no ornament: words, signs, marks and money. */
export const MEANINGFUL = /[\p{L}\p{N}\p{Sc}\p{Emoji_Presentation}+\-−±%*✓✔✗✘☑☐☒★☆⚠↑↓]/u;
const HOVER = /(?<!\\):(?:not\(:hover\)|hover)(?![\w-])/g;
const HOVERED_COMPOUND = /((?:\\.|\([^()]*\)|[^\s>+~(),\\])*?):(?:not\(:hover\)|hover)(?![\w-])/;
const ANYTHING = ':is(*)';

export function digestOf(sheet: CSSStyleSheet): SheetDigest {
  const lists = { distinguishing: [], perElement: [], addingContent: [], addingText: [], hovering: [], imports: [] };
  const digest: SheetDigest = { ...lists, media: new Map(), complete: true };
  try {
    addRules(digest, sheet.cssRules, '', false);
    digest.rules = sheet.cssRules.length;
  } catch {
    digest.complete = false;
  }
  return digest;
}

function addRules(digest: SheetDigest, rules: CSSRuleList, outer: string, inContainer: boolean): void {
  for (let index = 0, { length } = rules; index < length; index++) {
    const rule = rules[index];
    if (rule instanceof CSSStyleRule) {
      const selector = outer ? rule.selectorText.replaceAll('&', () => `:is(${outer})`) : rule.selectorText;
      addRule(digest, selector, rule, inContainer);
      addRules(digest, rule.cssRules, selector, inContainer);
    } else if (rule instanceof CSSImportRule) {
      digest.imports.push(rule);
    } else if (rule instanceof CSSMediaRule) {
      const matches = digest.media.get(rule.conditionText) ?? matchMedia(rule.conditionText).matches;
      digest.media.set(rule.conditionText, matches);
      if (matches) addRules(digest, rule.cssRules, outer, inContainer);
    } else if (rule instanceof CSSScopeRule || (rule instanceof CSSNamespaceRule && rule.prefix)) {
      digest.complete = false;
    } else if (rule instanceof CSSGroupingRule) {
      addRules(digest, rule.cssRules, outer, inContainer || rule instanceof CSSContainerRule);
    } else if (outer && rule && 'style' in rule) {
      addRule(digest, outer, rule as CSSStyleRule, inContainer);
    }
  }
}

function addRule(digest: Digest, selector: string, rule: CSSStyleRule, inContainer: boolean): void {
  const circumstantial = inContainer || CIRCUMSTANTIAL.test(selector.replace(ESCAPE, ''));
  const subject = selector.replace(GENERATED_BOX, ANYTHING);
  if (!circumstantial && subject === selector) return;

  const { style } = rule;
  const content = subject === selector ? '' : style.content;
  if (content && content !== '""' && content !== 'none') digest.addingContent.push(...splitList(subject));
  if (MEANINGFUL.test(content) && !/^(?:none|normal|url\()/.test(content))
    digest.addingText.push(...splitList(subject));
  const declarations = circumstantial || content.includes('attr(') ? style.cssText : '';
  if (SHAPES_LOOK.test(declarations)) {
    (inContainer || declarations.includes('attr(') ? digest.perElement : digest.distinguishing).push(
      ...splitList(subject),
    );
  }
  if (selector.includes(':hover')) digest.hovering.push(...hoverRules(selector, style));
}

function hoverRules(selectors: string, style: CSSStyleDeclaration): HoverRule[] {
  const { display, visibility, opacity } = style;
  const onlyMoves = !display && !visibility && !opacity;
  if (onlyMoves && !(style.position || style.left || style.top || style.right)) return [];
  const hides = display === 'none' || visibility === 'hidden' || opacity === '0';
  return splitList(selectors).flatMap((selector) => {
    const compound = HOVERED_COMPOUND.exec(selector)?.[1];
    if (compound === undefined || hides !== selector.includes(':not(:hover)')) return [];
    return { shown: selector.replace(HOVER, ANYTHING), trigger: `:is(${compound || '*'})`, onlyMoves };
  });
}
