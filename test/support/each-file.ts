import { afterAll } from 'vitest';
import { emptySharedBrowser } from './browser.js';

afterAll(emptySharedBrowser);
