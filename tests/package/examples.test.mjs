import { testExamples } from "./examples.mjs";

for (const page of ["README.md", "README.zh-CN.md", "docs/package.md", "docs/adapters.md", "docs/servers.md"])
  testExamples(page);
