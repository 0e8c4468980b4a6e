//! `write_example` against the `scripts/` folder that it embeds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use truetap_demo::write_example;
use walkdir::WalkDir;

/// What running the example adds to it.
const LEFT_BY_RUNS: [&str; 3] = ["baselines", "memory", ".truetap"];

fn files(folder: &Path, ignored: &[&str]) -> BTreeMap<PathBuf, String> {
    WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| !ignored.iter().any(|name| entry.file_name() == *name))
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
        .map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(&path).unwrap()))
        .collect()
}

fn source() -> BTreeMap<PathBuf, String> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts"), &LEFT_BY_RUNS)
}

#[test]
fn writes_the_whole_project_and_nothing_that_runs_left_in_it() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("new/example");
    write_example(&folder).unwrap();
    assert_eq!(files(&folder, &[]), source());
}

#[test]
fn a_second_write_restores_its_own_files_and_keeps_others() {
    let folder = tempfile::tempdir().unwrap();
    write_example(folder.path()).unwrap();
    fs::write(folder.path().join("cases/cart.rhai"), "edited").unwrap();
    fs::write(folder.path().join("cases/mine.rhai"), "mine").unwrap();
    write_example(folder.path()).unwrap();

    let mut expected = source();
    expected.insert("cases/mine.rhai".into(), "mine".into());
    assert_eq!(files(folder.path(), &[]), expected);
}

#[test]
fn a_file_in_the_folders_place_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(write_example(file.path()).is_err());
}
