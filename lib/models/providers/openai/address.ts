import { invalidConfig } from '../../config.ts';
import type { Address } from '../../provider.ts';
import type { Dialect } from './dialects.ts';

/** A server on one's own machine is often given as `HOST` or `HOST:PORT`. */
function withScheme(given: string, usual: string): string {
  if (given.includes('://')) return given;
  const [, host, port = `:${new URL(usual).port}`, path] = /^([^/]*?)(:\d+)?(\/.*|)$/.exec(given) ?? [];
  // A server that listens on every address is reached on the loopback one.
  return `http://${!host || host === '0.0.0.0' ? '127.0.0.1' : host}${port}${path}`;
}

function withPath(url: string, path: string): string {
  const [base = '', query] = url.split(/(?=\?)/);
  const bare = base.replace(/\/+$/, '');
  const isWhole = query !== undefined || bare.endsWith(path);
  return isWhole ? url : bare + path;
}

export function addressFor({ url, urlVariable, path, keyVariables, selfHosted }: Dialect): Address {
  return {
    urlVariable,
    keyVariables,
    needsKey: (baseUrl) => !selfHosted && (url === undefined || baseUrl === url),
    url(variable) {
      const given = variable(urlVariable);
      if (given) {
        const whole = selfHosted && url ? withScheme(given, url) : given;
        return path ? withPath(whole, path) : whole;
      }
      if (url) return url;
      throw invalidConfig(
        `This provider has no URL of its own. Set ${urlVariable}, or give its endpoint a baseUrl.`,
      );
    },
  };
}
