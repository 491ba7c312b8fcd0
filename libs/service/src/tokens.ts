/** Injects the `Environment`. */
export const ENVIRONMENT = Symbol('environment');

/** Injects the `Settings` of baton.json. */
export const SETTINGS = Symbol('settings');
