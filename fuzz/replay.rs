//! Runs the fuzzer's checks on its seeds and on every input that once broke them.
//! The relay's own tests replay `inputs/request`, `inputs/stream` and `inputs/thinking`.

mod checks;

use std::{fs, path::Path};

macro_rules! replay {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/inputs").join(stringify!($target));
            for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                println!("{}", file.display());
                checks::$target(&fs::read_to_string(file).unwrap());
            }
        }
    )*};
}

replay!(
    dates, extract, groups, import, markdown, notes, reading, recovery, share, snapshot, sync, work,
    worksheet
);
