import { apiApp } from '../../lib/api/app.ts';
import type { Service } from '../../lib/client/client.ts';

type Paths = Record<string, Record<string, { summary: string }>>;

export async function routesReference(): Promise<string> {
  // Only the document is asked for, so the service is never called.
  const reply = await apiApp({} as Service, { report: console.error }).request('/openapi.json');
  const { paths } = (await reply.json()) as { paths: Paths };
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(
        ([method, { summary }]) => `- \`${method.toUpperCase()} ${path}\`: ${summary}`,
      ),
    )
    .join('\n');
}
