//! Opens a report in Chromium, runs a script in it, and returns the script's value.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde_json::Value;

use crate::sample::read;

const ANSWER: &str = "<script type=\"application/json\" id=\"answer\">";

/// Browsers take turns, so that a small machine is not swamped.
static TURN: Mutex<()> = Mutex::new(());

pub struct Visit<'a> {
    pub folder: &'a Path,
    pub hash: &'a str,
    pub width: u32,
}

impl Visit<'_> {
    /// `script` is the body of an async function, which may call what `probe.js` exports.
    pub fn evaluate(&self, script: &str) -> Value {
        let probe = format!(
            "<script type=\"module\">{}\nanswer(async () => {{ {script} }});</script>",
            include_str!("probe.js")
        );
        let page = self.folder.join("probed.html");
        std::fs::write(&page, read(self.folder, "report.html").replace("</body>", &(probe + "</body>"))).unwrap();

        let dom = dump_dom(&format!("{}#{}", url::Url::from_file_path(page).unwrap(), self.hash), self.width);
        let (json, _) = dom.split_once(ANSWER).and_then(|(_, rest)| rest.split_once("</script>")).expect("no answer");
        let mut answer: Value = serde_json::from_str(json).unwrap();
        assert_eq!(answer["errors"], Value::Array(Vec::new()), "the page had errors");
        answer["value"].take()
    }
}

fn chromium() -> PathBuf {
    let on_path = || ["chromium-headless-shell", "chromium"].into_iter().find_map(|name| which::which(name).ok());
    let named = std::env::var_os("TRUETAP_BROWSER").map(PathBuf::from);
    named.or_else(on_path).expect("these tests need Chromium: install it, or set TRUETAP_BROWSER")
}

fn dump_dom(url: &str, width: u32) -> String {
    let _turn = TURN.lock();
    let scratch = tempfile::tempdir().unwrap();
    let is_root = scratch.path().metadata().unwrap().uid() == 0;
    // Files, not pipes: a helper process that outlives the browser would hold a pipe open.
    let log = |name| File::create(scratch.path().join(name)).unwrap();
    let status = Command::new(chromium())
        .args(["--headless", "--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .args(["--disable-quic", "--no-first-run", "--disable-gpu", "--dump-dom", "--virtual-time-budget=30000"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", scratch.path().join("profile").display()))
        .arg(format!("--window-size={width},800"))
        .arg(url)
        .stdout(log("dom"))
        .stderr(log("errors"))
        .status()
        .expect("Chromium starts");
    assert!(status.success(), "{}", read(&scratch, "errors"));
    read(&scratch, "dom")
}
