import type { RunReport } from '../../lib/client/read.ts';
import { counted } from '../../lib/text/layout.ts';
import { runPath } from '../address.ts';
import { useAction } from '../use-load.ts';
import { save } from './marks.tsx';
import { Failure } from './states.tsx';

const FORMATS = {
  xlsx: 'Excel',
  csv: 'CSV',
  jsonl: 'JSON Lines',
  html: 'HTML',
  md: 'Markdown',
  tex: 'LaTeX',
  xml: 'JUnit',
  json: 'JSON',
  lwt: 'LWT',
};
const FILES = {
  rows: ['xlsx', 'csv', 'jsonl'],
  corrections: ['xlsx', 'csv', 'jsonl'],
  report: ['html', 'md', 'csv', 'tex', 'xml', 'json'],
  script: ['lwt'],
} as const;

export const fileAddress = (runId: string, name: string): string => `/console${runPath(runId)}/${name}`;
const reviewPath = (runId: string): string => `${runPath(runId)}/review`;

/** A workbook takes a while to make and has limits, so the page fetches it, and can show the wait or the refusal. */
async function saveWorkbook(runId: string, file: string): Promise<void> {
  const reply = await fetch(fileAddress(runId, `${file}.xlsx`));
  if (!reply.ok) throw new Error((await reply.json()).detail);
  save(`${file}-${runId}.xlsx`, await reply.blob());
}

/** One of a run's files in each of its formats. The browser writes a link's file to disk as it arrives. */
export function Downloads({ runId, file }: { runId: string; file: keyof typeof FILES }) {
  const { busy, error, act } = useAction();
  const name = `Download ${file}`;
  return (
    <div class="downloads">
      <span class="quiet">{name}</span>
      {FILES[file].map((format) => {
        const label = `${name} as ${FORMATS[format]}`;
        return format === 'xlsx' ? (
          <button
            key={format}
            type="button"
            aria-label={label}
            aria-busy={busy}
            onClick={() => busy || act(() => saveWorkbook(runId, file))}
          >
            {busy ? 'Excel…' : 'Excel'}
          </button>
        ) : (
          <a
            key={format}
            class="button"
            aria-label={label}
            href={fileAddress(runId, `${file}.${format}`)}
            download={`${file}.${format}`}
          >
            {FORMATS[format]}
          </a>
        );
      })}
      {error !== undefined && <Failure error={error} />}
    </div>
  );
}

/** What a run has to download and to review so far. A teaching's steps have their button beside them. */
function offers({ command, result }: RunReport): { file?: keyof typeof FILES; review?: string } {
  switch (result.kind) {
    case 'rows':
      if (result.pending === result.rows) return {};
      return { file: 'rows', review: command === 'classify' ? 'Review answers' : undefined };
    case 'pick':
      return result.picked > 0 ? { file: 'rows', review: 'Label these rows' } : {};
    case 'teach': {
      const doubted = result.subject === 'steps' ? result.possibleLabelErrors.length : 0;
      return doubted > 0 ? { review: `Review ${counted(doubted, 'possible label error')}` } : {};
    }
    case 'answer':
      return result.answer === null ? {} : { file: 'script' };
    case 'experiment':
      return { file: 'report' };
  }
}

export function NextSteps({ run }: { run: RunReport }) {
  const { file, review } = offers(run);
  if (!file && !review) return null;
  return (
    <div class="next-steps">
      {review && (
        <a class="button primary" href={reviewPath(run.runId)}>
          {review}
        </a>
      )}
      {file && <Downloads runId={run.runId} file={file} />}
    </div>
  );
}
