import { z } from 'zod';
import { optionalText } from './arguments.js';

export const device = z.string().trim().min(1).max(100).describe('phone, tablet or desktop');

export const colorScheme = z.enum(['light', 'dark']);

export const query = optionalText.describe('Only the parts that hold this text');
