import type { VNode } from 'preact';
import { useErrorBoundary, useMemo } from 'preact/hooks';
import { Go } from './parts/calls-link';
import type { Route } from './messages';
import { summaryOf } from './summary-of';
import { usePanelState } from './use-panel-state';
import { useRouter, type Router } from './use-router';
import { canEdit, type ViewProps } from './view';
import { ActivityBanner, Crash } from './views/activity';
import { CallsView } from './views/calls';
import { CompareView } from './views/compare';
import { HistoryView } from './views/history';
import { ImproveView } from './views/improve';
import { Overview } from './views/overview';
import { TryView } from './views/try';

type PageName = Route['page'];

const PAGES: Record<PageName, { View: (props: ViewProps) => VNode | null; under: PageName }> = {
  overview: { View: Overview, under: 'overview' },
  improve: { View: ImproveView, under: 'overview' },
  calls: { View: CallsView, under: 'calls' },
  try: { View: TryView, under: 'try' },
  history: { View: HistoryView, under: 'history' },
  compare: { View: CompareView, under: 'history' },
};

const TABS: [PageName, string][] = [
  ['overview', 'Overview'],
  ['calls', 'Calls'],
  ['try', 'Try it'],
  ['history', 'History'],
];

export function App(): VNode {
  const router = useRouter();
  const { route, go, replace, back } = router;
  const states = usePanelState(go);
  const state = states?.settled;
  // The same node is not drawn again, so progress costs the page nothing.
  const page = useMemo(
    () =>
      state && (
        <Page key={`${route.page} ${state.run?.header.startedAt ?? ''}`} {...{ state, route, go, replace, back }} />
      ),
    [state, route],
  );
  if (!states)
    return (
      <main>
        <progress aria-label="Loading" />
      </main>
    );

  const onKeyDown = ({ key, target, defaultPrevented }: KeyboardEvent): void => {
    const isTyping = target instanceof Element && target.matches('textarea, select, input:not([type=checkbox])');
    if (key === 'Escape' && !isTyping && !defaultPrevented) back();
  };
  const { activity, run } = states.live;
  return (
    <div onKeyDown={onKeyDown}>
      <Tabs router={router} canTry={canEdit(run)} />
      <main>
        <ActivityBanner activity={activity} run={route.page === 'overview' || activity.type !== 'idle' ? run : null} />
        <Go.Provider value={go}>{page}</Go.Provider>
      </main>
    </div>
  );
}

function Tabs({ router: { route, go, back, canGoBack }, canTry }: { router: Router; canTry: boolean }): VNode {
  return (
    <nav class="tabs" aria-label="Pages">
      <button id="back" class="back" aria-label="Back" title="Back (Escape)" aria-disabled={!canGoBack} onClick={back}>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M14 8H2.5M7 3.5 2.5 8 7 12.5" />
        </svg>
      </button>
      {TABS.filter(([page]) => page !== 'try' || canTry).map(([page, label]) => (
        <button
          key={page}
          id={`tab-${page}`}
          class="tab"
          aria-current={PAGES[route.page].under === page ? 'page' : undefined}
          onClick={() => go({ page })}
        >
          {label}
        </button>
      ))}
    </nav>
  );
}

/** A crash stays within the page, so that the others can still be reached. */
function Page(props: Omit<ViewProps, 'summary'>): VNode {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  return error ? <Crash error={error} onRetry={retry} /> : <Summarized {...props} />;
}

function Summarized(props: Omit<ViewProps, 'summary'>): VNode {
  const { View } = PAGES[props.route.page];
  return <View {...props} summary={props.state.run && summaryOf(props.state.run)} />;
}
