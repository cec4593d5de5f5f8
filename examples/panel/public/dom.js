export const $ = (id) => document.getElementById(id);
const drawn = new Map();

/** Strings become text nodes, so nothing from a page or an agent is ever parsed as HTML. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** By its `id`, a button keeps the focus when it is drawn again. */
export function button(id, label, onclick, properties) {
  return element('button', { type: 'button', id, onclick, ...properties }, label);
}

/** Redraws a part only when its data has changed, which keeps half-made choices. */
export function draw(id, data, render) {
  if (drawn.get(id) === JSON.stringify([data])) return false;
  drawn.set(id, JSON.stringify([data]));
  $(id).replaceChildren(...[render(data)].flat().filter(Boolean));
  return true;
}

/** If `update` takes the focused control away, the focus goes to its successor, or else to the region that held it. */
export function keepingFocus(update) {
  const focused = document.activeElement;
  const region = focused.parentElement?.closest('[tabindex]');
  update();
  if (focused.checkVisibility()) return;
  [$(focused.id), region, $('stage')].find((each) => each?.checkVisibility())?.focus({ preventScroll: true });
}

/** A second click, or a held key, would act on whatever has taken the button's place: Hand back, or the next question. */
function dropRepeat(event) {
  const isRepeat = event.type === 'click' ? event.detail > 1 : event.repeat && event.key === 'Enter';
  if (!isRepeat || !event.target.closest('button')) return;
  event.stopPropagation();
  event.preventDefault();
}
for (const type of ['click', 'keydown']) addEventListener(type, dropRepeat, true);
