import { afterAll } from 'vitest';
import { closeSharedBrowser } from './browser.js';

afterAll(closeSharedBrowser);
