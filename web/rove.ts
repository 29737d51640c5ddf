const MOVES: Partial<Record<string, number>> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Makes a group of links a single Tab stop. The arrow keys, Home and End move among them. */
export function rove(event: KeyboardEvent): void {
  if (!(event.currentTarget instanceof Element) || event.altKey || event.metaKey) return;
  const links = [...event.currentTarget.querySelectorAll('a')];
  const move = MOVES[event.key];
  const here = links.indexOf(event.target as HTMLAnchorElement);
  const there = move ? here + move : { Home: 0, End: links.length - 1 }[event.key];
  if (there === undefined) return;
  event.preventDefault();
  links[there]?.focus();
}
