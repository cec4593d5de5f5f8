import type { ElementHandle } from 'playwright-core';
import { denial, type ToolFailure } from '../../common/failure.js';
import { DISTINCTIVE_LENGTH, REDACTED } from '../../common/redaction-constants.js';
import type { Field } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import { targetOf } from './targets.js';

function protectedField(): ToolFailure {
  return denial(
    'protected_field',
    'That is a password or payment-card field, which is closed to you. Pass the name of a secret as secret, not as text, or ask the user to fill it.',
  );
}

export function requireOpen(operation: Operation, field: Field): void {
  const { environment } = operation.tab;
  // A page may put a secret back into a plain field, where one edit would turn it into text that is not redacted.
  const holdsSecret = field.value.length >= DISTINCTIVE_LENGTH && environment.redactor.text(field.value) === REDACTED;
  if ((field.protected || holdsSecret) && environment.protectsFields()) throw protectedField();
}

/** Whether the element, or the field that it stands for, is closed to the agent. One that cannot be judged is. */
export async function isProtected(operation: Operation, element: ElementHandle): Promise<boolean> {
  if (!operation.tab.environment.protectsFields()) return false;
  const target = await targetOf(operation, element);
  return !target || (await operation.call(target.world, 'field', target.handle, true)).protected;
}
