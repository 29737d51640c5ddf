import { render } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { LocationProvider, Route, Router, useLocation } from 'preact-iso/router';
import { Page } from './parts/page.tsx';
import { Empty, Failure } from './parts/states.tsx';
import { NewRun } from './views/new-run/new-run.tsx';
import { Nightly } from './views/nightly.tsx';
import { ReviewPage } from './views/review/review.tsx';
import { RunPage } from './views/run.tsx';
import { Runs } from './views/runs.tsx';
import { Schedules } from './views/schedules.tsx';

const SECTIONS = [
  { name: 'Runs', href: '/', paths: /^\/(runs|$)/ },
  { name: 'Nightly', href: '/nightly', paths: /^\/nightly/ },
  { name: 'New run', href: '/new', paths: /^\/new/ },
];

const NotFound = () => (
  <Page title="Page not found">
    <Empty title="There is nothing at this address">
      <a href="/">See the runs</a>
    </Empty>
  </Page>
);

function Console() {
  const { path } = useLocation();
  const [error, forget] = useErrorBoundary();
  const [main, shown] = [useRef<HTMLElement>(null), useRef(path)];
  // Move the scroll position and the keyboard focus to the top of a new view, as a page load would.
  useLayoutEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    forget();
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);
  return (
    <>
      <header class="top">
        <a class="skip" href="#main">
          Skip to content
        </a>
        <a class="brand" href="/">
          thinksteps
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(({ name, href, paths }) => (
            <a key={href} href={href} aria-current={paths.test(path) ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main ref={main} id="main" tabIndex={-1}>
        {error ? (
          <Failure error={error} retry={() => location.reload()} />
        ) : (
          <Router key={path}>
            <Route path="/" component={Runs} />
            <Route path="/new" component={NewRun} />
            <Route path="/runs/:runId" component={RunPage} />
            <Route path="/runs/:runId/review" component={ReviewPage} />
            <Route path="/nightly" component={Schedules} />
            <Route path="/nightly/:name" component={Nightly} />
            <Route default component={NotFound} />
          </Router>
        )}
      </main>
    </>
  );
}

render(
  <LocationProvider>
    <Console />
  </LocationProvider>,
  document.body,
);
