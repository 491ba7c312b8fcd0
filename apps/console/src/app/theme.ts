const STORAGE_NAME = 'baton.theme';
const root = document.documentElement;

/** Without a choice, the system's setting counts. */
export function restoreTheme(): void {
  root.dataset.theme = localStorage.getItem(STORAGE_NAME) ?? 'system';
}

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const shown = root.dataset.theme === 'system' ? system : root.dataset.theme;
  const next = shown === 'dark' ? 'light' : 'dark';
  localStorage.setItem(STORAGE_NAME, next === system ? 'system' : next);
  restoreTheme();
}
