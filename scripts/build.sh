# Sourced by ./dev. Each build_* function makes one thing, and may be called again at no cost.

# The data lie above the stack, and an address under 1 MiB takes a byte less.
short_addresses=(-C link-arg=-zstack-size=786432)

# is_fresh OUTPUT INPUT...: whether no input, nor the build itself, has changed since the output was made.
# Cargo knows this for its own steps, but wasm-bindgen and wasm-opt would run every time.
is_fresh() {
  local output=$1
  shift
  [[ -e $output && -z $(find "$@" Cargo.toml Cargo.lock package-lock.json scripts -newer "$output" -print -quit) ]]
}

# build_wasm NAME FOLDER PROFILE WASM_OPT_FLAGS CRATE [CARGO_FLAG...]: FOLDER/NAME.js, NAME.d.ts and NAME_bg.wasm.
build_wasm() {
  local name=$1 folder=$2 profile=$3 optimisation=$4 crate=$5
  shift 5
  need_wasm_tools
  say "Building the ${name#wengu-} for wasm"
  cargo rustc -p "$crate" --lib --crate-type cdylib --target wasm32-unknown-unknown --profile "$profile" "$@"
  wasm-bindgen --target web --omit-default-module-path --out-name "$name" --out-dir "$folder" \
    "$target/wasm32-unknown-unknown/$profile/${crate//-/_}.wasm"
  [[ $profile == draft ]] && return
  local wasm=$folder/${name}_bg.wasm
  local flags=(--strip-debug --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext
    --enable-reference-types --enable-multivalue -o "$wasm")
  wasm-opt $optimisation --one-caller-inline-max-function-size=40 "${flags[@]}" "$wasm"
  node scripts/order-functions.mjs "$wasm"
  wasm-opt --reorder-functions-by-name "${flags[@]}" "$wasm"
}

# build_module NAME PROFILE [INPUT...]: one of the crates in modules/.
build_module() {
  local name=$1 profile=$2
  local built=$target/$name.$profile.built
  is_fresh "$built" "modules/$name" "${@:3}" && [[ -e $target/modules/$name.js ]] && return
  rm -f "$target/$name".*.built
  build_wasm "$name" "$target/modules" "$profile" -Oz "wengu-$name"
  touch "$built"
}

# build_modules [WORKER_PROFILE]
build_modules() {
  need_node_modules
  build_module decoder web
  build_module markdown web
  build_module tokenizer web
  build_module worker "${1:-web}" src build.rs course protocol
  cp -p node_modules/onnxruntime-web/dist/{ort.wasm.bundle.min.mjs,ort-wasm-simd-threaded.wasm} "$target/modules"
}

app_sources=(src course www js/src modules protocol)

has_fresh_app() {
  is_fresh "$target/app.built" "${app_sources[@]}" && [[ $target/app.built -nt $target/app/index.html ]]
}

has_fresh_draft() {
  is_fresh "$target/app/.draft" "${app_sources[@]}"
}

build_app() {
  build_modules
  has_fresh_app && return
  assemble_app web
  touch "$target/app.built"
}

build_draft() {
  build_modules draft
  assemble_app draft
}

# assemble_app PROFILE: replaces target/app only once all of the new one is there.
assemble_app() {
  local staging=$target/app.new
  rm -rf "$staging"
  build_wasm wengu-app "$staging" "$1" "--low-memory-unused -Oz -Oz" wengu-app -- "${short_addresses[@]}"
  rm "$staging"/*.d.ts
  node www/bundle.mjs "$staging" "$target/modules"
  # The mark keeps a draft out of the server's release build.
  if [[ $1 == draft ]]; then touch "$staging/.draft"; else node www/compress.mjs "$staging"; fi
  rm -rf "$target/app"
  mv "$staging" "$target/app"
}

build_package() {
  need_node_modules
  build_module tokenizer web
  local engine=$target/engine
  # At the profile's "s", the engine is a quarter quicker and 12 KB past its limit.
  local smallest=(-C opt-level=z)
  # A panic in this wasm is a bare trap, so nobody could read where it was. The flag needs RUSTC_BOOTSTRAP.
  local no_line_numbers=(-Z location-detail=none)
  if ! is_fresh "$engine.built" src build.rs; then
    RUSTC_BOOTSTRAP=wengu build_wasm engine "$engine" wasm "--low-memory-unused -O3" wengu --features bindings -- \
      "${smallest[@]}" "${no_line_numbers[@]}" "${short_addresses[@]}"
    touch "$engine.built"
  fi
  is_fresh js/dist/.built js/src "$engine" "$target/tokenizer.web.built" && return
  say "Compiling the package's TypeScript"
  rm -rf js/dist
  node scripts/pack-wasm.mjs js/dist/wasm "$engine/engine" "$target/modules/tokenizer"
  npx tsc -p js
  node scripts/commonjs.mjs js/dist
  touch js/dist/.built
}

build_tarball() {
  build_package
  mkdir -p "$target/dist"
  node scripts/stage-package.mjs "$target/staged"
  mv "$target/dist/$(npm pack "$target/staged" --silent --pack-destination "$target/dist" | tail -n 1)" "$target/dist/wengu.tgz"
  say "Built $target/dist/wengu.tgz"
}

# With the flags of `cargo test`, so that the tests and the server they start share one build.
build_native() {
  [[ ${native_built:-} ]] && return
  need_rust
  say "Building the server and the Rust tests"
  cargo build --workspace --all-features --bins --tests --examples
  native_built=1
}

build_release_server() {
  build_app
  say "Building the server, with the app inside"
  WENGU_APP_DIR=$target/app cargo build --release -p wengu-server
}
