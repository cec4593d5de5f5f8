import { z } from 'zod';
import { type DragEnd, drag } from '../browser/input/drag.js';
import { formatPoint, type Point } from '../browser/input/hit-test.js';
import { findTarget, type TargetArguments } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { defineActionTool } from './page-tool.js';
import { coordinate, isPlace, pointOf } from './points.js';
import { hasTarget, labelled, optionalText, pageId, refArgument } from './shared/arguments.js';

export const dragElement = defineActionTool({
  name: 'drag_element',
  description: 'Drag from an element or point (x, y as in click_element) to another.',
  input: z
    .strictObject({
      pageId,
      fromRef: refArgument,
      fromSelector: optionalText,
      fromElement: optionalText,
      fromX: coordinate,
      fromY: coordinate,
      toRef: refArgument,
      toSelector: optionalText,
      toElement: optionalText,
      toX: coordinate,
      toY: coordinate,
    })
    .refine(
      ({ fromRef, fromSelector, fromX, fromY }) => isPlace(Boolean(fromRef ?? fromSelector), fromX, fromY),
      'give fromRef or fromSelector, or both fromX and fromY',
    )
    .refine(
      ({ toRef, toSelector, toX, toY }) => isPlace(Boolean(toRef ?? toSelector), toX, toY),
      'give toRef or toSelector, or both toX and toY',
    ),
  whileDialog: 'refuse',
  label: (args) => labelled('Drag', args.fromElement ?? args.fromRef ?? args.fromSelector),

  async perform(args, operation) {
    const from = await endOf(
      operation,
      { ref: args.fromRef, selector: args.fromSelector },
      pointOf(args.fromX, args.fromY),
    );
    const to = await endOf(operation, { ref: args.toRef, selector: args.toSelector }, pointOf(args.toX, args.toY));
    const hits = await drag(operation, from, to);
    const remarks = [from.point && `from ${hits.from.description}`, to.point && `to ${hits.to.description}`];
    return {
      text: `Dragged ${labelOf(from)} to ${labelOf(to)}.`,
      readBacks: [...remarks.map((remark) => async () => remark), hits.readBack],
    };
  },
});

async function endOf(operation: Operation, target: TargetArguments, point: Point | undefined): Promise<DragEnd> {
  return point && !hasTarget(target) ? { point } : { target: await findTarget(operation, target), point };
}

function labelOf({ target, point }: DragEnd): string {
  return [point && formatPoint(point), target?.label].filter(Boolean).join(' of ');
}
