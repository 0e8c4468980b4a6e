//! `include_dir!` tells cargo nothing about the folders it reads.

fn main() {
    // Not `scripts/` as a whole: every run of the example writes there, and would cause a rebuild.
    for folder in ["art", "site", "../../scripts/cases", "../../scripts/lib"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
