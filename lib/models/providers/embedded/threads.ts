import { cpus } from 'node:os';

const WINDOW_MS = 300;

/** Running totals, in milliseconds. `ours` is CPU time that this process used or that nobody did. */
export interface CpuClock {
  wall: number;
  ours: number;
}

function readCpuClock(): CpuClock {
  const { user, system } = process.cpuUsage();
  const idle = cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0);
  return { wall: performance.now(), ours: (user + system) / 1000 + idle };
}

/**
 * llama.cpp's threads spin while they wait for each other, so one thread more than there are free cores
 * is far slower than one too few. The returned function says how many cores were free lately.
 */
export function freeCoreGauge(cores: number, read = readCpuClock): () => number {
  let last = read();
  let free = cores;
  return () => {
    const now = read();
    if (now.wall - last.wall >= WINDOW_MS) {
      const share = (now.ours - last.ours) / (now.wall - last.wall);
      free = Math.max(1, Math.min(cores, Math.floor(share + 0.3)));
      last = now;
    }
    return free;
  };
}
