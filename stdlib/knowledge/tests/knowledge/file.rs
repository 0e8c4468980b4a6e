use std::fs;

use truetap_knowledge::Map;

use crate::lessons::*;

const SAVED: &str = r#"format = 1

[[page]]
path = "/"
title = "Shop"
source = "first"
date = "2026-01-01"

[page.controls]
Cart = "2026-01-01"

[[route]]
from = "/"
tap = '"Cart"'
to = "/cart"
source = "first"
date = "2026-01-01"
"#;

#[test]
fn the_file_is_written_only_when_it_would_say_something_else() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("knowledge/map.toml");
    Map::load(&file).unwrap().save(&file).unwrap();
    assert!(!folder.path().join("knowledge").exists());

    let map = taught(&[visit("/", "Shop", &["Cart"]), taps(&[("/", "\"Cart\"", "/cart")])]);
    map.save(&file).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap().split_once('\n').unwrap().1, SAVED);

    let from_windows = format!("\u{feff}{}", SAVED.replace('\n', "\r\n"));
    fs::write(&file, &from_windows).unwrap();
    map.save(&file).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), from_windows);

    Map::default().save(&file).unwrap();
    assert_eq!(Map::load(&file).unwrap(), Map::default());
}

#[test]
fn a_bad_file_is_named_and_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("map.toml");
    for (bytes, reason) in [
        (&b"format = 1\n<<<<<<< HEAD\n"[..], "merge markers at line 2"),
        (b"format = 2\npage = 3", "newer Truetap"),
        (b"format = 1\n[[page]\n", "line 2"),
        (b"format = 1\n[[pages]]\n", "unknown field `pages`"),
        (b"\xff\xfe", "not UTF-8"),
    ] {
        fs::write(&file, bytes).unwrap();
        let message = Map::load(&file).unwrap_err().to_string();
        assert!(message.contains("map.toml") && message.contains(reason), "{message}");
        assert!(taught(&[visit("/", "", &[])]).save(&file).is_err());
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}
