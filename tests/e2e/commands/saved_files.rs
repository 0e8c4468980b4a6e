//! Scripts and settings as editors save them.

use truetap_tests::Project;

const SETTINGS: &str = "# Café\n[params]\nwho = \"Zoë\"\n";
const SCRIPT: &str = "// Café\nlet lines = `a\nb`;\ntest(`${param(\"who\")} ${lines.len}`, || {});\n";

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
        let project = Project::with(&[("truetap.toml", &saved(SETTINGS)), ("cases/My Tests.RHAI", &saved(SCRIPT))]);
        project.truetap(&["list"]).assert_status(0).assert_says("cases/My Tests.RHAI:4  Zoë 3");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_by_its_cause() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let files = [
        ("cases/main.rhai", utf16(SCRIPT), "save it as UTF-8"),
        ("truetap.toml", b"# Caf\xe9".to_vec(), "save it as UTF-8"),
        ("truetap.toml", "workers\u{a0}= 2".into(), "no-break space"),
        ("truetap.toml", "dead_tap = “warn”".into(), "straight double quotes"),
        ("truetap.toml", "workers = 2.5".into(), "`workers` is wrong: it must be a whole number"),
    ];
    for (path, content, words) in files {
        let project = Project::of_script(r#"test("a", || {});"#);
        project.write(path, content);
        project.truetap(&["list"]).assert_status(2).assert_says(path).assert_says(words);
    }
}
