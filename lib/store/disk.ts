import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';

/** The process's `ulimit -f`, in bytes. Node tells it only in a diagnostic report. */
export function fileSizeLimit(): number {
  // Otherwise the report looks up the name of every open socket's host.
  Object.assign(process.report, { excludeNetwork: true });
  const { userLimits } = process.report.getReport() as { userLimits?: Record<string, { soft: unknown }> };
  const soft = userLimits?.file_size_blocks?.soft;
  return typeof soft === 'number' ? soft : Infinity;
}

/** In bytes. A file system that gives no size, as some virtual ones do, is taken to have no limit. */
export function diskOf(path: string): { size: number; free: number } {
  try {
    const { blocks, bavail, bsize } = statfsSync(dirname(path));
    if (blocks > 0) return { size: blocks * bsize, free: bavail * bsize };
  } catch {
    // If the disk is gone, the next write says so.
  }
  return { size: Infinity, free: Infinity };
}
