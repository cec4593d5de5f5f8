export { PreviewManager } from '../preview/preview-manager.js';
export { swapStyles } from '../preview/swap-styles.js';
export type {
  FallbackCode,
  Preview,
  PreviewChange,
  PreviewEvents,
  PreviewManagerOptions,
  PreviewOpenOptions,
  PreviewOptions,
  PreviewPolicy,
  PreviewProblem,
  PreviewProgress,
} from '../preview/types.js';
export type { PreviewData } from '../tools/preview/open-local-preview.js';
