export type { CodeData } from '../tools/code/code-report.js';
