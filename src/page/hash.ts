/** Two 32-bit FNV-style hashes side by side, since one would collide among the rows of a large table. */
export function hash(text: string): string {
  let [first, second] = [0x811c9dc5, 0];
  for (let index = 0; index < text.length; index++) {
    first = Math.imul(first ^ text.charCodeAt(index), 0x01000193);
    second = Math.imul(second ^ first, 0x5bd1e995) ^ (second >>> 15);
  }
  return (first >>> 0).toString(36) + (second >>> 0).toString(36);
}
