import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import 'uplot/dist/uPlot.min.css';
import './styles/theme.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/formula-card.css';
import './styles/settings.css';
import './styles/data-bar.css';
import { render } from 'preact';
import { HOME, linkTo, viewName } from './link';

const VIEWS = [
  { path: 'screener', name: 'Screener', load: async () => (await import('./screener/view')).Screener },
  { path: 'candles', name: 'Candles', load: async () => (await import('./candles/view')).Candles },
  { path: 'factors', name: 'Factors', load: async () => (await import('./factors/view')).Factors },
  { path: 'demand', name: 'Demand', load: async () => (await import('./demand/view')).Demand },
  { path: 'forecasts', name: 'Forecasts', load: async () => (await import('./forecast/view')).Forecasts },
  { path: 'benchmark', name: 'Benchmark', load: async () => (await import('./benchmark/view')).Benchmark },
];

const wantedView = () => VIEWS.find(({ path }) => path === viewName());

function Masthead({ path }: { path: string }) {
  return (
    <header class="masthead">
      <h1>
        <img src="./icon.svg" alt="" width="20" height="20" />
        quantframe <span>playground</span>
      </h1>
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <a key={view.path} href={linkTo(view.path)} aria-current={view.path === path ? 'page' : undefined}>
            {view.name}
          </a>
        ))}
      </nav>
      <p>Everything is computed in this tab. Your files never leave it.</p>
    </header>
  );
}

/** Shows the view that the address names, unless the visitor has moved on while it loaded. */
async function route(): Promise<void> {
  const view = wantedView();
  if (!view) return location.replace(linkTo(HOME));
  const View = await view.load();
  if (view === wantedView())
    render([<Masthead key="masthead" path={view.path} />, <View key={view.name} />], document.body);
}

addEventListener('hashchange', route);
route();
