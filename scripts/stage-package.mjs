// stage-package.mjs FOLDER: lays out the npm package as it is packed. It is the checkout's, less what serves only
// the checkout: the scripts, of which one builds the package on installing from git, and links to files left behind.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";

const [folder] = process.argv.slice(2);
const listing = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
  encoding: "utf8",
});
// The checkout's READMEs are mostly about the app.
const files = JSON.parse(listing.slice(listing.indexOf("[\n")))[0]
  .files.map(({ path }) => path)
  .filter((path) => !path.startsWith("README"));

rmSync(folder, { recursive: true, force: true });
for (const file of files) cpSync(file, join(folder, file));

const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

for (const page of files.filter((file) => file.endsWith(".md"))) copyPage(page, page);
copyPage("docs/package.md", "README.md");

function copyPage(from, to) {
  const text = readFileSync(from, "utf8").replace(
    /\[([^\]]+)\]\((?!https?:|#)([^)#]+)(#[^)]*)?\)/g,
    (link, words, path, anchor) => {
      const target = normalize(join(dirname(from), path));
      if (!files.includes(target)) return words;
      return from === to ? link : `[${words}](${target}${anchor ?? ""})`;
    },
  );
  writeFileSync(join(folder, to), text);
}
