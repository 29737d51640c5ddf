import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, aside, actions, children }: Props & { actions?: ComponentChildren }) {
  useEffect(() => {
    document.title = `${title} · thinksteps`;
  }, [title]);
  return (
    <>
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          {aside && <div class="facts">{aside}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </>
  );
}

export const Section = ({ title, aside, children, area }: Props & { area?: string }) => (
  <section class={area}>
    <div class="section-head">
      <h2>{title}</h2>
      {aside && <div class="facts">{aside}</div>}
    </div>
    {children}
  </section>
);

/** Brings its content into view when `when` changes, since a link may have opened it far from the click. */
export function Revealed({
  when,
  area,
  children,
}: { when: string; area?: string } & Pick<Props, 'children'>) {
  const [box, shown] = [useRef<HTMLDivElement>(null), useRef(when)];
  useEffect(() => {
    const top = box.current?.getBoundingClientRect().top ?? 0;
    if (shown.current !== when && top > innerHeight - 200)
      scrollBy({ top: top - innerHeight / 2, behavior: 'smooth' });
    shown.current = when;
  }, [when]);
  return (
    <div ref={box} class={area}>
      {children}
    </div>
  );
}

/** Entries without a value are left out. */
export const Figures = ({ of }: { of: [name: string, value: ComponentChildren][] }) => (
  <dl class="figures">
    {of.map(
      ([name, value]) =>
        !!value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

/** Text from a user or a model, as it was written. */
export const Quoted = ({ name, text, code }: { name: string; text: string; code?: boolean }) => (
  <div class="quoted">
    <div class="caption">{name}</div>
    <Scroll look={code ? 'text code' : 'text'}>{text || <span class="quiet">(empty)</span>}</Scroll>
  </div>
);

export const Scroll = ({ look = '', children }: { look?: string; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus, to be scrolled by keyboard.
  <div class={`scroll ${look}`} tabIndex={0}>
    {children}
  </div>
);

export function Tabs({ name, tabs }: { name: string; tabs: { name: string; href: string; on: boolean }[] }) {
  return (
    <nav class="tabs" aria-label={name}>
      {tabs.map((tab) => (
        <a key={tab.href} href={tab.href} aria-current={tab.on ? 'true' : undefined}>
          {tab.name}
        </a>
      ))}
    </nav>
  );
}
