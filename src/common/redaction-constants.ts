/** What stands in a result in the place of a secret. */
export const REDACTED = '[redacted]';

/** From this length a value is unlikely to turn up in another word, number or field by chance. */
export const DISTINCTIVE_LENGTH = 6;
