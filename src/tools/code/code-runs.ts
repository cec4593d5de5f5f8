/** A session's code that is still running. */
export class CodeRuns {
  async close(): Promise<void> {}
}
