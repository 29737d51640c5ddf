import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Metafile } from 'esbuild';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** A banner for bundles that run on Node: dependencies that are CommonJS still require Node's own modules. */
export const REQUIRE = {
  js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
};

/** Puts the licences of the packages in a bundle beside it, as they require. */
function writeLicences({ inputs }: Metafile, outdir: string): void {
  const folders = Object.keys(inputs).flatMap(
    (path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const licences = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(resolve(root, folder))
      .filter((name) => /^(licen[cs]e|notice)/i.test(name))
      .map((name) => {
        const text = readFileSync(resolve(root, folder, name), 'utf8');
        return `== ${folder.split('node_modules/').at(-1)} ==\n\n${text}`;
      }),
  );
  writeFileSync(join(outdir, 'THIRD-PARTY.txt'), licences.join('\n\n'));
}

/** Makes an ES module bundle, with its licences. Paths are from the project's root. */
export async function bundle(options: BuildOptions & { outdir: string }): Promise<void> {
  const { metafile } = await build({
    ...options,
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    metafile: true,
    logLevel: 'warning',
  });
  writeLicences(metafile, resolve(root, options.outdir));
}
