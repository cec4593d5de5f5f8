/** Which site data a session starts with and adds to. */
export type DataStorage = 'default' | StorageScope;

export type StorageScope = 'global' | 'workspace' | 'ephemeral';

const CHOICES: readonly DataStorage[] = ['default', 'global', 'workspace', 'ephemeral'];

export function resolveScope(
  dataStorage: DataStorage | undefined,
  { trusted = true, remote = false }: { trusted?: boolean; remote?: boolean } = {},
): StorageScope {
  const choice = dataStorage ?? 'default';
  if (!CHOICES.includes(choice)) {
    throw new TypeError(`dataStorage is ${JSON.stringify(choice)}. Use one of: ${CHOICES.join(', ')}.`);
  }
  if (!trusted) return 'ephemeral';
  if (choice !== 'default') return choice;
  return remote ? 'workspace' : 'global';
}
