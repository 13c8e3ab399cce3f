#!/usr/bin/env bash
# release.sh FOLDER NAME: tries the server that was built in FOLDER, and packs it as target/dist/NAME.tar.gz or .zip.
set -euo pipefail
cd "$(dirname "$0")/.."
program=wengu
if [[ -f $1/wengu.exe ]]; then program=wengu.exe; fi
packed=target/release-files/$2
rm -rf target/release-files
mkdir -p "$packed" target/dist
cp -R "$1/$program" LICENSE README.md README.zh-CN.md docs "$packed"

# It starts without a model's server. Here that is its own port, where nothing answers yet.
site=http://127.0.0.1:${WENGU_PORT:-8787}
"$packed/$program" --provider openai --base-url "$site" --model none --sees false --data-dir target/release-files/data &
trap 'kill $!' EXIT
curl -fsS --retry 20 --retry-connrefused --retry-delay 1 "$site/healthz" | grep -qx ok
for file in "" wengu-app_bg.wasm modules/worker_bg.wasm; do curl -fsS -o /dev/null "$site/$file"; done
curl -fsS -d '{"course": "Physics"}' "$site/api/classes" | grep -q '"token"'

if [[ $program == wengu.exe ]]; then
  (cd target/release-files && 7z a "../dist/$2.zip" "$2")
else
  tar -czf "target/dist/$2.tar.gz" -C target/release-files "$2"
fi
