/** A run that a tokenizer takes in a piece or a few, or else one character. */
const PIECE = / ?[A-Z]?[a-z]+| +|\d{1,3}|./gsu;
/** Scripts that tokenizers know well. A character of any other can take a token for each of its bytes. */
const CYRILLIC = /\p{Script=Cyrillic}/u;
const EAST_ASIAN = /[\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff00-\uffef]/;

function tokensOf(piece: string): number {
  if (piece < '\x80') return /\d/.test(piece) ? 1.5 : Math.ceil(piece.length / (piece.length > 12 ? 2 : 5));
  if (CYRILLIC.test(piece)) return 0.7;
  return EAST_ASIAN.test(piece) ? 1.7 : Buffer.byteLength(piece);
}

/** An estimate that errs high, in any script. A real tokenizer is megabytes, and each vendor has its own. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(PIECE)) tokens += tokensOf(piece);
  return Math.ceil(tokens);
}

/** How many characters from the start of the text fit in this many tokens. `Infinity` if all of them do. */
export function charsWithin(text: string, tokens: number): number {
  // No character is more than three tokens for each of its code units.
  if (text.length * 3 <= tokens) return Number.POSITIVE_INFINITY;
  let left = tokens;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    const cost = tokensOf(piece);
    if (cost > left) return index + Math.max(Math.floor((piece.length * left) / cost), 0);
    left -= cost;
  }
  return Number.POSITIVE_INFINITY;
}
