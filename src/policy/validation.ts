import { z } from 'zod';
import { messageOf } from '../common/failure.js';
import { parseDomainPattern } from './domains.js';

/** A domain pattern, which comes out in its normal spelling. */
export const domainPattern = z.string().transform((pattern, context) => {
  try {
    return parseDomainPattern(pattern).text;
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

/** An object whose error for an unknown key lists the known ones. */
export function exactly<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.map((key) => JSON.stringify(key)).join(', ')} (known: ${Object.keys(shape).join(', ')})`
        : undefined,
  });
}

/** Parses `value`, or throws an error that names each bad entry. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => {
    const place = issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : '';
    const received = issue.code === 'invalid_value' ? `, received ${JSON.stringify(issue.input)}` : '';
    return `${place}${issue.message}${received}`;
  });
  throw new TypeError(`Invalid ${subject}: ${problems.join('; ')}.`);
}
