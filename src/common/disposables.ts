/** Things to undo together, such as the listeners on one page. */
export class Disposables {
  readonly #undo: (() => void)[] = [];

  add(undo: () => void): void {
    this.#undo.push(undo);
  }

  /** Undoes them, the last first. */
  dispose(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }
}
