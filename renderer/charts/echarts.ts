/** The parts of ECharts that are bundled. A new kind of chart is registered here. */
import { BarChart, LineChart } from 'echarts/charts';
import type { BarSeriesOption, LineSeriesOption } from 'echarts/charts';
import { GridComponent, TooltipComponent } from 'echarts/components';
import type { GridComponentOption, TooltipComponentOption } from 'echarts/components';
import { init, use, type ComposeOption, type ECharts } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';

use([BarChart, LineChart, GridComponent, TooltipComponent, SVGRenderer]);

export type SeriesOption = BarSeriesOption | LineSeriesOption;
export type ChartOption = ComposeOption<
  SeriesOption | GridComponentOption | TooltipComponentOption
>;

export function createChart(element: HTMLElement): ECharts {
  return init(element, null, { renderer: 'svg' });
}
