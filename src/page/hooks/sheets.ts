import { intercept, interceptGetter } from './intercept.js';

/**
 * Tells of each `<style>` or `<link>` whose rules the page's script may have changed in place, so that a reading can
 * keep what it has learned of all others. A new rule at the top level needs no hook: the number of rules shows it.
 */
export function watchSheets(onEditable: (owner: Node) => void): void {
  const onSheet = (sheet: CSSStyleSheet | null): void => {
    const outer = sheet?.ownerRule?.parentStyleSheet;
    if (outer) onSheet(outer);
    else if (sheet?.ownerNode) onEditable(sheet.ownerNode);
  };
  const afterSheetEdit = (proceed: () => unknown, _args: unknown[], sheet: CSSStyleSheet): unknown => {
    const result = proceed();
    onSheet(sheet);
    return result;
  };
  const afterRuleEdit = (proceed: () => unknown, _args: unknown[], rule: CSSRule): unknown => {
    const result = proceed();
    onSheet(rule.parentStyleSheet);
    return result;
  };

  for (const method of ['deleteRule', 'removeRule']) intercept(CSSStyleSheet.prototype, method, afterSheetEdit);
  for (const { prototype } of [CSSGroupingRule, CSSStyleRule]) {
    for (const key of ['insertRule', 'deleteRule', 'selectorText']) intercept<CSSRule>(prototype, key, afterRuleEdit);
  }
  // Each of these hands out an object through which the rule can be changed at any later time.
  for (const rule of [CSSStyleRule, CSSMediaRule, globalThis.CSSNestedDeclarations]) {
    for (const key of ['style', 'styleMap', 'media']) interceptGetter<CSSRule>(rule?.prototype, key, afterRuleEdit);
  }
}
