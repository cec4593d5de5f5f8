// How often a step repeats a read depends on the machine's speed, so the counts of two runs cannot simply be compared.

const REPEAT = /^(.+) was sent (\d+|\{\*\}) times, (\S+) at once$/;
/** A poll on a busy machine is repeated this many times as often, at most. */
const POLL_FACTOR = 10;

export function repeatFact(request: string, times: number, atOnce: number): string {
  return `${request} was sent ${times} times, ${atOnce} at once`;
}

export function isRepeat(fact: string): boolean {
  return REPEAT.test(fact);
}

/** Whether it tells of a doubled read or a runaway loop, which no timing of the earlier runs could explain. */
export function isNewRepeat(fact: string, earlier: string[]): boolean {
  const [, request, times, atOnce] = REPEAT.exec(fact) ?? [];
  const counts = earlier.flatMap((each) => {
    const [, name, count] = REPEAT.exec(each) ?? [];
    return name === request ? Number(count) || Number.POSITIVE_INFINITY : [];
  });
  const most = Math.max(1, ...counts);
  return Number(atOnce) > most || Number(times) > most * POLL_FACTOR;
}
