import { IsBoolean, IsInt, Max, Min } from 'class-validator';
import { names } from '#catalog/fields/common';
import { Field, fields } from '#catalog/validation/field';
import type { TenantLimits } from '#core/api/admin';
import type { Budget } from '#core/api/common';
import { BudgetFields } from '../runs/run.fields.js';
