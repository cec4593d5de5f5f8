import type { Answer } from '../flows/flow.js';
import { shapeOf } from '../flows/requests.js';

/** Plays a recording's answers back, keeping the place that the replay's writes have reached in it. */
export class RecordedAnswers {
  readonly #answers: Answer[];
  /** The index after the last write that was matched. */
  #place = 0;

  constructor(answers: Answer[]) {
    this.#answers = answers;
  }

  /** The next one like it, or else an earlier one, as for a double submit. An id in its path may be another. */
  forWrite(request: string): Answer | undefined {
    const matches = (each: Answer): boolean => !each.isRead && shapeOf(each.request) === shapeOf(request);
    const next = this.#answers.findIndex((each, at) => at >= this.#place && matches(each));
    if (next >= 0) this.#place = next + 1;
    return this.#pastRedirects(next < 0 ? this.#answers.findLastIndex(matches) : next);
  }

  /** The first answer since that write, or else the latest before it. */
  forRead(request: string): Answer | undefined {
    const matches = (each: Answer): boolean => each.isRead === true && each.request === request;
    const later = this.#answers.slice(this.#place);
    const nextWrite = later.findIndex(({ isRead }) => !isRead);
    const untilNextWrite = nextWrite < 0 ? later : later.slice(0, nextWrite);
    return untilNextWrite.find(matches) ?? this.#answers.slice(0, this.#place).findLast(matches);
  }

  /** Whether the recording has this GET as one that changes data. */
  isWrite(request: string): boolean {
    return this.#answers.some((each) => !each.isRead && shapeOf(each.request) === shapeOf(request));
  }

  /** The browser would send a write again to where a 307 or 308 points, and nothing routes a redirected request. */
  #pastRedirects(at: number): Answer | undefined {
    const answer = this.#answers[at];
    if (answer?.status !== 307 && answer?.status !== 308) return answer;
    const target = `${answer.request.split(' ')[0]} ${answer.headers?.location}`;
    return this.#pastRedirects(
      this.#answers.findIndex(({ request }, later) => later > at && request.startsWith(target)),
    );
  }
}
