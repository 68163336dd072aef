import type { TooltipComponentOption } from 'echarts/components';

/** ECharts takes a string for HTML, so users' text is handed over as text nodes. */
function linesElement(lines: string[]): HTMLElement {
  const box = document.createElement('div');
  for (const [index, line] of lines.entries()) {
    const element = box.appendChild(document.createElement('div'));
    element.textContent = line;
    if (index === 0) element.style.fontWeight = '600';
  }
  return box;
}

/** The tooltip of one point, as lines of plain text under a bold first one. */
export function textTooltip(
  linesOf: (seriesIndex: number, dataIndex: number) => string[],
): TooltipComponentOption {
  return {
    trigger: 'item',
    confine: true,
    transitionDuration: 0,
    className: 'chart-tooltip',
    backgroundColor: 'var(--surface)',
    textStyle: { color: 'var(--text)', fontSize: 12 },
    formatter(hovered) {
      const point = Array.isArray(hovered) ? hovered[0] : hovered;
      return linesElement(point ? linesOf(point.seriesIndex ?? 0, point.dataIndex) : []);
    },
  };
}
