import { z } from 'zod';

const thrown = z.object({
  name: z.string(),
  message: z.string(),
  code: z.string().optional(),
  line: z.int().positive().optional(),
});

/**
 * What the code asks of the host. It waits for each answer, so it cannot flood the host's event loop. The code can
 * tamper with what sends a request, so each is checked.
 */
export const guestRequest = z.discriminatedUnion('op', [
  z.object({
    op: z.literal('call'),
    target: z.int(),
    member: z.string().max(200),
    args: z.array(z.unknown()),
    line: z.int().optional(),
  }),
  z.object({ op: z.literal('log'), text: z.string() }),
  z.object({
    op: z.literal('answer'),
    id: z.int(),
    settled: z.union([z.object({ error: thrown }), z.object({ value: z.unknown() })]),
  }),
  z.object({ op: z.literal('finish'), json: z.string().optional(), error: thrown.optional() }),
]);

export type GuestRequest = z.output<typeof guestRequest>;
