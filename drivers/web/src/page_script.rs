//! The JavaScript that runs in every document, joined from its modules.

use std::sync::LazyLock;

pub const WORLD: &str = "truetap";
pub const BINDING: &str = "truetapSend";

macro_rules! modules {
    ($folder:literal: $($name:literal),*) => {
        [$(include_str!(concat!("../page/", $folder, "/", $name, ".js"))),*]
    };
}

/// Follows causes, in the page's own world. It must run before `ISOLATED`, which greets it.
pub static MAIN: LazyLock<String> =
    LazyLock::new(|| join(&modules!("main": "causes", "wrap", "timers", "requests", "signals"), ""));

/// Reads the page, in a world whose globals the page can't touch.
pub static ISOLATED: LazyLock<String> = LazyLock::new(|| {
    let modules = modules!("isolated":
        "wire", "tree", "styles", "sight", "describe", "outline", "motion", "watch", "aim", "guard", "listen", "fields",
        "still", "api"
    );
    join(&modules, "")
});

pub fn clock(offset_ms: i64) -> String {
    join(&modules!("main": "clock"), &format!("shiftClock({offset_ms});"))
}

/// Init scripts can't be modules. The modules share one scope instead, so their top-level names must differ.
fn join(modules: &[&str], last: &str) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).map(str::trim_start);
    let is_comment = |line: &str| line.starts_with("//") || (line.starts_with("/** @") && line.ends_with("*/"));
    let code = lines.filter(|line| !line.starts_with("import ") && !is_comment(line));
    let body: Vec<&str> = code.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("(() => {{ \"use strict\";\n{}\n{last}}})();", body.join("\n"))
}
