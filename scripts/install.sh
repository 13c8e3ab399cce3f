# Sourced by ./dev. Each need_* function does nothing when its tool is there, and otherwise installs it,
# into ~/.cache/wengu wherever that is possible.
#
# Every download names its version. Cargo, npm and micromamba check each package against its recorded hash, and
# micromamba itself is checked against the one below.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/wengu
# PostgreSQL will not run as root, and no other user can read root's home.
postgres_cache=$cache
if ((EUID == 0)); then postgres_cache=/var/cache/wengu; fi
# The conda environments of the servers come last, so that their libraries' tools shadow nothing.
PATH=$cache/tools/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$cache/llama/bin:$cache/redis/bin:$postgres_cache/postgres/bin

say() { printf '\n==> %s\n' "$*" >&2; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null; }

has_wasm_target() {
  have rustc && [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null) ]]
}

has_recent_rust() {
  local minor
  minor=$(rustc --version 2>/dev/null | cut -d. -f2)
  ((${minor:-0} >= 95))
}

need_rust() {
  # On macOS there is always a cc, if only one that offers to install the real one.
  cc --version >/dev/null 2>&1 || apt_install build-essential ||
    fail "A C compiler is needed. On macOS: xcode-select --install"
  has_recent_rust && has_wasm_target && return
  if [[ -x $cache/rust/bin/rustc ]] || have micromamba; then
    # conda-forge has no wasm target for 1.95.
    [[ -d $cache/rust/lib/rustlib/wasm32-unknown-unknown ]] ||
      conda_install rust "Rust with its wasm target, and wasm-opt" \
        rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 binaryen=121
    PATH=$cache/rust/bin:$PATH
    # Set when cargo itself called this script, these would name the compiler without the target.
    unset RUSTC RUSTDOC CARGO
  elif have rustup; then
    # Another rustc, such as Homebrew's, may be ahead of rustup's on the PATH.
    PATH=$(dirname "$(rustup which rustc)"):$PATH
    has_recent_rust || fail "Rust 1.95 or later is needed. Run \`rustup update\`, and then this again."
    has_wasm_target && return
    say "Adding Rust's wasm target"
    rustup target add wasm32-unknown-unknown
  else
    fail "Rust 1.95 or later is needed, with its wasm target. Install it from https://rustup.rs and run this again."
  fi
}

need_wasm_tools() {
  need_rust
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
    cargo_install wasm-bindgen-cli --version "$version"
  # Older builds reject instructions that Rust now emits.
  version=$(wasm-opt --version 2>/dev/null | awk '{ print $3 }' || true)
  if ((${version:-0} < 120)); then
    need_node
    say "Installing wasm-opt into $cache/tools"
    npm install --global --prefix "$cache/tools" binaryen@132.0.0
  fi
}

need_cargo_fuzz() {
  need_rust
  have cargo-fuzz || cargo_install cargo-fuzz --version 0.13.2 --locked
}

need_node() {
  have npm && node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' ||
    fail "Node.js 20 or later is needed, with npm. Install it from https://nodejs.org and run this again."
}

need_node_modules() {
  [[ ${node_modules_checked:-} ]] && return
  need_node
  if ! npm ls --include=dev >/dev/null 2>&1; then
    say "Installing the JavaScript dependencies into node_modules"
    npm ci --include=dev --ignore-scripts --loglevel=error
  fi
  node_modules_checked=1
}

# Exports CHROMIUM, the browser that the tests drive.
need_chromium() {
  need_node_modules
  if ! find_chromium; then
    # Ubuntu's package is only a stub for a snap, so there Playwright fetches the browser.
    if grep -qs '^ID=debian' /etc/os-release; then apt_install chromium || true; fi
    if ! find_chromium; then
      say "Installing Playwright's Chromium"
      npx playwright install --with-deps chromium
      CHROMIUM=$(node -p 'require("@playwright/test").chromium.executablePath()')
    fi
  fi
  export CHROMIUM
  if have fc-list && [[ -z $(fc-list :lang=zh) ]]; then
    apt_install fonts-noto-cjk || say "There is no Chinese font here, so screenshots will show boxes"
  fi
}

find_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome || true)}
  [[ $CHROMIUM ]]
}

need_llama_server() {
  local build='*'
  # On Linux the default build brings CUDA along.
  if [[ $(uname) == Linux ]]; then build='cpu*'; fi
  have llama-server || server_install llama "llama-server, which runs the local model" llama.cpp "llama.cpp=9222=$build"
}

need_redis() {
  have redis-server || server_install redis "redis-server, for the tests of the shared store" redis redis-server=8.8.0
}

need_postgres() {
  have initdb ||
    cache=$postgres_cache server_install postgres "PostgreSQL, for the tests of the package's store" postgresql postgresql=18.6
}

# `npm ci` runs no install script, so the native part of better-sqlite3 is compiled here, against the headers that
# came with Node. That is much quicker at -O1.
need_sqlite() {
  need_node_modules
  node -e 'new (require("better-sqlite3"))()' 2>/dev/null && return
  have c++ || apt_install build-essential python3 || fail "A C++ compiler is needed. On macOS: xcode-select --install"
  say "Compiling better-sqlite3. This takes a minute, once"
  local node_dir headers=()
  node_dir=$(node -p 'path.resolve(process.execPath, "../..")')
  if [[ -d $node_dir/include/node ]]; then headers=(--nodedir "$node_dir"); fi
  CFLAGS="-O1 -w" CXXFLAGS="-O1 -w" JOBS=max \
    npm --prefix node_modules/better-sqlite3 run --silent build-release -- ${headers[@]+"${headers[@]}"} >/dev/null
}

# Exports WENGU_BROWSERS, where Firefox and WebKit are.
need_other_browsers() {
  [[ $(uname) == Linux ]] || fail "This task needs Linux, for WebKitGTK."
  have xvfb-run || apt_install xvfb xauth || fail "Install Xvfb, which WebKit needs for a display."
  export WENGU_BROWSERS=$cache/browsers
  [[ -x $WENGU_BROWSERS/bin/WebKitWebDriver ]] && return
  need_micromamba
  conda_install browsers "Firefox and WebKit" firefox=157.0 geckodriver=0.37.1 webkit2gtk4.1=2.48.5
}

# server_install FOLDER WHAT BREW_FORMULA CONDA_PACKAGE
server_install() {
  if ! have micromamba && have brew; then
    say "Installing $2, with Homebrew"
    brew install "$3"
  else
    need_micromamba
    conda_install "$1" "$2" "$4"
  fi
}

need_micromamba() {
  have micromamba && return
  local platform hash
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 hash=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    "Linux aarch64") platform=linux-aarch64 hash=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
    "Darwin x86_64") platform=osx-64 hash=1e71054bb3ac9a076e21f7ec48acfef536f9b3f1408f371a942784bf5ef83d8a ;;
    "Darwin arm64") platform=osx-arm64 hash=ec2a072f028e1a7cf20f3e2e74d5a8127cf5a5f27636375b5359811565f4e5be ;;
    *) fail "Install llama.cpp and Redis so that llama-server and redis-server are on the PATH." ;;
  esac
  say "Installing micromamba into $cache/tools, to fetch programs from conda-forge"
  download_program "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-$platform" \
    "$hash" "$cache/tools/bin/micromamba"
}

# download_program URL SHA256 PATH
download_program() {
  mkdir -p "$(dirname "$3")"
  curl -fsSL --retry 3 -o "$3.part" "$1"
  local checker=(shasum -a 256)
  if have sha256sum; then checker=(sha256sum); fi
  if [[ $("${checker[@]}" <"$3.part") != "$2 "* ]]; then
    rm "$3.part"
    fail "$1 is not the file that was expected. A proxy may be in the way."
  fi
  chmod +x "$3.part"
  mv "$3.part" "$3"
}

# conda_install FOLDER WHAT PACKAGE...
conda_install() {
  local folder=$cache/$1
  say "Installing $2, from conda-forge into $folder"
  shift 2
  # Whatever is there is the remains of an interrupted install.
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
}

# An unoptimised tool builds in a third of the time, and is quick enough.
cargo_install() {
  say "Building $1 into $cache/tools. This takes a few minutes, once"
  env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --root "$cache/tools" "$@"
}

apt_install() {
  have apt-get || return 1
  local sudo=
  if ((EUID != 0)); then sudo=sudo; fi
  say "Installing $* with ${sudo:+sudo }apt-get"
  $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}
