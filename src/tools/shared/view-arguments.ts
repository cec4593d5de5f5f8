import { z } from 'zod';

export const device = z.string().trim().min(1).max(100).describe('phone, tablet or desktop');

export const colorScheme = z.enum(['light', 'dark']);
