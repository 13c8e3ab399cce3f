//! Puts the app inside a release binary, each file with its brotli and gzip forms.
//!
//! The app comes from `$WENGU_APP_DIR`, else from `target/app` unless that is a draft. Under
//! `cargo install --git` there is neither, and `./dev app` builds it.
//! A debug build embeds nothing and reads `target/app` as it runs.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets this"));
    let (out, package) = (variable("OUT_DIR"), variable("CARGO_MANIFEST_DIR"));
    let workspace = package.parent().expect("the relay is inside the workspace");
    let built = workspace.join("target/app");
    println!("cargo::rustc-env=WENGU_BUILT_APP={}", built.display());
    println!("cargo::rerun-if-changed=build.rs");

    let mut files = BTreeMap::new();
    if env::var("PROFILE").as_deref() == Ok("release") {
        println!("cargo::rerun-if-env-changed=WENGU_APP_DIR");
        let app = match env::var_os("WENGU_APP_DIR") {
            Some(named) => workspace.join(named),
            None if built.join("index.html").exists() && !built.join(".draft").exists() => built,
            None => build_app(workspace, &out.join("web"))?,
        };
        assert!(app.join("index.html").exists(), "there is no built app in {}", app.display());
        let modules = app.with_file_name("modules");
        for (folder, prefix) in [(modules, "modules/"), (app, "")] {
            if folder.exists() {
                // Whatever was made during this run would look newer than the run, for ever.
                if !folder.starts_with(&out) {
                    println!("cargo::rerun-if-changed={}", folder.display());
                }
                gather(&folder, prefix, &mut files)?;
            }
        }
        compress(&mut files)?;
    }
    write_table(&files, &out)
}

fn build_app(workspace: &Path, target: &Path) -> io::Result<PathBuf> {
    let mut dev = Command::new(workspace.join("dev"));
    // What cargo set for this native build would mislead the wasm one, which may use another toolchain.
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        let compiler = ["RUSTC", "RUSTDOC", "RUSTUP_TOOLCHAIN", "CARGO_CFG", "CARGO_ENCODED", "CARGO_BUILD"];
        if name == "CARGO" || compiler.iter().any(|prefix| name.starts_with(prefix)) {
            dev.env_remove(&*name);
        }
    }
    // A target folder of its own, because the outer cargo holds the lock on the usual one.
    dev.arg("app").current_dir(workspace).env("CARGO_TARGET_DIR", target).stdout(io::stderr());
    assert!(dev.status()?.success(), "`./dev app` could not build the app: see its messages above");
    for source in ["www", "src", "course", "js/src", "modules", "protocol"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    Ok(target.join("app"))
}

fn gather(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            gather(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(())
}

/// Adds `name.br` and `name.gz` wherever they save a tenth or more.
fn compress(files: &mut BTreeMap<String, Vec<u8>>) -> io::Result<()> {
    fn drain(mut reader: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map(|_| bytes)
    }
    let pack = |name: &str, content: &[u8]| {
        let gzip = drain(flate2::read::GzEncoder::new(content, flate2::Compression::best()))?;
        if gzip.len() * 10 > content.len() * 9 {
            return Ok(Vec::new());
        }
        // The best level would add a minute to the build for the largest on-demand module alone.
        let level = if content.len() > 4 << 20 { 7 } else { 11 };
        let brotli = drain(brotli::CompressorReader::new(content, 1 << 16, level, 22))?;
        Ok(vec![(format!("{name}.br"), brotli), (format!("{name}.gz"), gzip)])
    };
    let packed: io::Result<Vec<_>> = thread::scope(|scope| {
        // Nearly all the time goes to a handful of large files, so those get a thread each.
        let (large, small): (Vec<_>, Vec<_>) = files.iter().partition(|(_, content)| content.len() > 1 << 19);
        let jobs: Vec<_> =
            large.into_iter().map(|(name, content)| scope.spawn(|| pack(name, content))).collect();
        let small = small.into_iter().map(|(name, content)| pack(name, content));
        small.chain(jobs.into_iter().map(|job| job.join().expect("compression does not panic"))).collect()
    });
    files.extend(packed?.into_iter().flatten());
    Ok(())
}

fn write_table(files: &BTreeMap<String, Vec<u8>>, out: &Path) -> io::Result<()> {
    let mut table = String::from("&[\n");
    for (number, (name, content)) in files.iter().enumerate() {
        let copy = out.join(format!("file-{number}"));
        fs::write(&copy, content)?;
        let mut version = DefaultHasher::new();
        version.write(content);
        writeln!(table, "({name:?}, {}, include_bytes!({copy:?})),", version.finish())
            .expect("a string grows");
    }
    fs::write(out.join("app.rs"), table + "]")
}
