// The theme follows the system's until the operator picks the other one.
const KEY = 'lapwing-theme';
const { dataset } = document.documentElement;

try {
  dataset.theme = localStorage.getItem(KEY) ?? '';
} catch {
  // A browser that blocks site data throws here, and the console has to start all the same.
}

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const chosen = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
  dataset.theme = chosen === system ? '' : chosen;
  localStorage.setItem(KEY, dataset.theme);
}
