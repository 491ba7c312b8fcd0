import { figure } from './harness/table.js';
import type { Standing } from './scenarios/fan-out.js';

const PANELS = [
  { title: 'Runs a second', note: 'more is better', of: (standing: Standing) => standing.runsPerSecond },
  { title: 'CPU ms a run', note: 'less is better', of: (standing: Standing) => standing.cpuMs },
];
const [LABELS, PANEL, BAR, ROW, TOP] = [250, 270, 205, 28, 46];

/** Two bar charts side by side, as SVG, in colours that work on a light page and on a dark one. */
export function chart(standings: Standing[]): string {
  const text = (x: number, y: number, content: string, more = ''): string =>
    `<text x="${x}" y="${y}" ${more}>${content}</text>`;
  const labels = standings.map(({ title, isDurable }, row) =>
    text(LABELS - 12, TOP + row * ROW + 14, isDurable ? title : `${title} (not durable)`, 'text-anchor="end"'),
  );
  const panels = PANELS.flatMap(({ title, note, of }, column) => {
    const [x, most] = [LABELS + column * PANEL, Math.max(...standings.map(of))];
    const bars = standings.map((standing, row) => {
      const [y, width] = [TOP + row * ROW, Math.round((of(standing) / most) * BAR)];
      const fill = standing.title.startsWith('Baton') ? '#5b6cf0' : '#9aa1ac';
      return `<rect x="${x}" y="${y}" width="${width}" height="18" rx="2" fill="${fill}"/>${text(x + width + 6, y + 14, figure(of(standing)))}`;
    });
    return [text(x, 26, `<tspan font-weight="600">${title}</tspan> (${note})`), ...bars];
  });
  const size = `width="${LABELS + PANELS.length * PANEL}" height="${TOP + standings.length * ROW + 6}"`;
  const head = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="13" fill="#767e8a">`;
  return [head, ...labels, ...panels, '</svg>\n'].join('\n');
}
