import type { Box } from '../protocol.js';

/** An outline with a label, in the pixels of the picture that is made. */
export interface Mark extends Box {
  label: string;
}

export interface Redraw {
  /** The part of the picture to keep, as fractions of its size. */
  crop?: Box;
  width: number;
  height: number;
  marks?: Mark[];
  mediaType: string;
  quality: number;
}

const MARK_COLOR = '#d6007f';
const LABEL_HEIGHT = 14;

/** Crops, scales, marks and re-encodes a base64 picture with the browser's own codecs. */
export async function redraw(base64: string, options: Redraw): Promise<string> {
  const { crop = { x: 0, y: 0, width: 1, height: 1 }, width, height, marks = [] } = options;
  const source = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas') as HTMLCanvasElement;
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  const [left, top] = [crop.x * source.width, crop.y * source.height];
  context.drawImage(source, left, top, crop.width * source.width, crop.height * source.height, 0, 0, width, height);
  context.strokeStyle = MARK_COLOR;
  context.lineWidth = 2;
  for (const mark of marks) context.strokeRect(mark.x, mark.y, mark.width, mark.height);
  for (const mark of marks) drawLabel(context, mark);
  return canvas.toDataURL(options.mediaType, options.quality).replace(/^.*,/, '');
}

/** Above the outline where there is room, so that it hides nothing of what it names. */
function drawLabel(context: CanvasRenderingContext2D, { x, y, label }: Mark): void {
  context.font = 'bold 11px sans-serif';
  const width = context.measureText(label).width + 4;
  const left = Math.max(Math.min(x - 1, context.canvas.width - width), 0);
  const top = Math.max(y - LABEL_HEIGHT, 0);
  context.fillStyle = MARK_COLOR;
  context.fillRect(left, top, width, LABEL_HEIGHT);
  context.fillStyle = 'white';
  context.fillText(label, left + 2, top + LABEL_HEIGHT - 3);
}
