const CONTROL = /[a-z]+ ("(?:\\.|[^"\\\n])*") \[\w+\]/g;
const WORD = /[\p{L}\p{N}]+/gu;

/** How far apart two neighbouring words may lie in a snapshot, which has roles, states and labels between them. */
const REACH = 400;

/** The words of `innerText` that a snapshot does not hold, or not in the same order. Each comes with those before it. */
export function lostText(innerText, snapshot) {
  // A word may run across the edge of a control, as in <a>link</a>s, so only letters and digits are compared.
  const letters = wordsOf(snapshot.replace(CONTROL, (_, name) => JSON.parse(name))).join('');
  const words = wordsOf(innerText);
  const lost = [];
  let position = 0;
  for (const [index, word] of words.entries()) {
    const found = letters.indexOf(word, position);
    if (found >= 0 && found - position <= REACH) position = found + word.length;
    else lost.push(words.slice(Math.max(0, index - 4), index + 1).join(' '));
  }
  return lost;
}

function wordsOf(text) {
  // innerText applies text-transform, which is styling.
  return text.toLowerCase().match(WORD) ?? [];
}
