/** The first click of a double click may answer a prompt or end a pick. The second must not act on what is there next. */
export function dropSecondClicks(root: HTMLElement, isPointing: () => boolean): void {
  let repeatable: EventTarget | null = null;
  const onClick = (event: MouseEvent): void => {
    const { target, detail, type } = event;
    const actsOnce = target instanceof HTMLButtonElement || target instanceof HTMLOptionElement || isPointing();
    if (detail <= 1 && type === 'mousedown') repeatable = actsOnce ? null : target;
    if (detail <= 1 || target === repeatable) return;
    event.stopPropagation();
    event.preventDefault();
  };
  for (const type of ['mousedown', 'mouseup', 'click'] as const) root.addEventListener(type, onClick, true);
}
