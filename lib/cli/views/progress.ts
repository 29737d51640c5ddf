import { sum } from 'd3-array';
import type { RunEvent } from '../../features/index.ts';
import { figure, progressBar } from '../../text/layout.ts';

/** A pace that was seen for less time than this says little about the rest. */
const LEAST_MS_SEEN = 3000;

interface Stage {
  name: string;
  /** From 0 to 1. */
  share: number;
  count: string;
}

function timeLeft(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Turns a run's events into one bar: the stage that it is in, and the time that the stage has left. */
export class ProgressMeter {
  /** For each job, the rows done in each chunk. */
  readonly #jobs = new Map<string, Map<number, number>>();
  #stage?: Stage;
  /** When the stage was first seen with work done. Stored rows are skipped at once, and must not count as pace. */
  #start?: { name: string; share: number; at: number };

  add(event: RunEvent): void {
    if (event.type === 'example') this.#count('Revising', event.example, event.of);
    else if (event.type === 'progress') this.#count(event.stage, event.done, event.of);
    else if (event.type === 'batch') this.#addRows(event.job, 0, 0, event.rows);
    else if (event.type === 'rows') this.#addRows(event.job, event.chunk, event.done, event.of);
  }

  #count(name: string, done: number, of: number): void {
    this.#stage = { name, share: done / Math.max(1, of), count: `${figure(done)} of ${figure(of)}` };
  }

  #addRows(job: string, chunk: number, done: number, of: number): void {
    const chunks = this.#jobs.get(job) ?? new Map<number, number>();
    this.#jobs.set(job, chunks.set(chunk, Math.max(done, chunks.get(chunk) ?? 0)));
    this.#count('Answering', sum(chunks.values()), of);
  }

  /** Call it after each page of events: the time left comes from how the stage moves between calls. */
  read(now: number): { bar: string; text: string } | undefined {
    if (!this.#stage) return undefined;
    const { name, share, count } = this.#stage;
    let start = this.#start;
    if (start?.name !== name || start.share === 0 || share < start.share) start = { name, share, at: now };
    this.#start = start;
    const [gained, ms] = [share - start.share, now - start.at];
    const isKnown = gained > 0 && share < 1 && ms >= LEAST_MS_SEEN;
    const left = isKnown ? `, ${timeLeft(((1 - share) * ms) / gained)} left` : '';
    return { bar: progressBar(share), text: `${name}, ${count}${left}` };
  }
}
