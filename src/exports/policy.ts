export {
  type BrowserAccess,
  type Decision,
  type Mode,
  type PolicyConfig,
  PolicyEngine,
  type PolicyOptions,
  type PolicyRequest,
  parseSettings,
  type Settings,
} from '../policy/index.js';
export type { Secret } from '../policy/secrets.js';
export type { Grant, GrantOptions, GrantScope, Permissions } from '../session/permissions.js';
export type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from '../session/questions.js';
