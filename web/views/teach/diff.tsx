import { diffArrays, diffWordsWithSpace } from 'diff';

/** Marks the words of a line that differ from `other`. If most of them do, none is marked. */
function marked(line: string, other: string | undefined) {
  const words = other === undefined ? undefined : diffWordsWithSpace(other, line, { maxEditLength: 200 });
  const own = words?.filter(({ removed }) => !removed) ?? [];
  const kept = own.reduce((sum, { added, value }) => sum + (added ? 0 : value.length), 0);
  if (kept < line.length / 2) return line;
  return own.map(({ added, value }, i) => (added ? <mark key={i}>{value}</mark> : value));
}

export function Diff({ before, after }: { before: string; after: string }) {
  const parts = diffArrays(before.split('\n'), after.split('\n'));
  return (
    <div class="diff">
      {parts.flatMap(({ added, removed, value }, i) => {
        const Line = added ? 'ins' : removed ? 'del' : 'div';
        const rival = added ? parts[i - 1] : removed ? parts[i + 1] : undefined;
        const others = rival?.added || rival?.removed ? rival.value : [];
        return value.map((line, j) => (
          <Line key={`${i}-${j}`} class="text">
            {marked(line, others[j])}
          </Line>
        ));
      })}
    </div>
  );
}
