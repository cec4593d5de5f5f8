import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** How long `work` takes, with what it returned. */
export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** Runs `work` a number of times, one after another, and collects what it returns. */
export async function repeat(times, work) {
  const values = [];
  for (let round = 0; round < times; round++) values.push(await work(round));
  return values;
}

/** Gives each contender a turn in each round, so that a slow spell of the machine falls on all. Returns each one's values. */
export async function alternate(rounds, contenders, work) {
  const values = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, contender] of contenders.entries()) values[at].push(await work(contender, round));
  }
  return values;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Tokens in the o200k encoding. */
export function tokens(text) {
  return countTokens(text, { disallowedSpecial: new Set() });
}
