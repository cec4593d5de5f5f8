/** Where grants and site data are kept. A host can put it on a keychain or a database. */
export interface StorageAdapter {
  /** The folder of a store of files. @internal */
  readonly folder?: string;
  /** The stored text, or `undefined` when there is none. */
  get(key: string): Promise<string | undefined>;
  /**
   * Replaces the value with what `change` returns (`undefined` deletes it), atomically among all who share the store.
   * `change` may be called more than once. If it throws, the value stays and the update rejects.
   */
  update(key: string, change: (current: string | undefined) => string | undefined): Promise<void>;
}
