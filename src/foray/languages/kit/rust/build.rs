//! Links the SDK's library, which lies in the folder `lib` beside this crate.

use std::env;
use std::path::Path;

fn main() {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap()).with_file_name("lib");
    println!("cargo::rerun-if-changed=../lib/libforay.a");
    if env::var("CARGO_CFG_TARGET_ARCH").unwrap() == "wasm32" {
        println!("cargo::rustc-link-search=native={}", folder.display());
        println!("cargo::rustc-link-lib=static=foray");
    }
}
