//! Rhai's errors, in words for someone who is new to it.

use rhai::{EvalAltResult, ParseError};
use truetap_evidence::Failure;
use truetap_types::{Site, nearest};

use crate::engine::{DEEPEST_CALL, LONGEST_STRING, MOST_ITEMS, site_of};
use crate::functions::FUNCTIONS;

/// What other tools call it, and what to write here.
const FOREIGN_NAMES: [(&str, &str); 8] = [
    ("click", "tap"),
    ("dblclick", "double_tap"),
    ("visit", "open"),
    ("expect", "assert"),
    ("check", "tick"),
    ("select", "choose"),
    ("it", "test"),
    ("includes", "contains"),
];

/// Why a script doesn't parse, with help for habits from JavaScript and for text pasted from a document.
pub(crate) fn unparsed(error: &ParseError, text: &str, file: &str) -> Failure {
    let site = site_of(file, error.position());
    let line = text.lines().nth((site.line as usize).saturating_sub(1)).unwrap_or_default();
    let (before, rest) = line
        .split_at(line.char_indices().nth((site.column as usize).saturating_sub(1)).map_or(line.len(), |(at, _)| at));
    let message = error.err_type().to_string();
    let help = match () {
        () if message.contains("escape sequence") => Some("write a regular expression or a path between backticks"),
        () if rest.starts_with("var ") => Some("declare a variable with `let`"),
        () if rest.starts_with("=>") || rest.starts_with("function") => {
            Some("a closure is written || { ... }, and a function fn name() { ... }")
        }
        () if message.contains("reserved") => {
            Some("Rhai keeps that word for itself: choose another name, or as a map's key put it in quotes")
        }
        () if message.contains("Invalid character") || rest.starts_with(['“', '”', '„', '‘', '’']) => {
            Some("text goes between straight double quotes")
        }
        () if rest.starts_with(':') && before.rsplit_once('{').is_some_and(|(before, _)| !before.ends_with('#')) => {
            Some("a map begins with a hash: #{ key: value }")
        }
        () => None,
    };
    Failure { help: help.map(str::to_owned), ..Failure::script(message).at(&site) }
}

/// The failure of a closure that Truetap called, which was declared at `site`.
pub(crate) fn failure_of_closure(mut error: EvalAltResult, site: &Site) -> Failure {
    // The outermost place is that of whichever call Truetap was in at the time.
    error.clear_position();
    failure_of(error, &site.file).at(site)
}

/// The innermost cause of a script's error, placed in the file that it happened in.
pub(crate) fn failure_of(error: EvalAltResult, file: &str) -> Failure {
    let site = site_of(file, error.position());
    let failure = match error {
        EvalAltResult::ErrorInFunctionCall(_, source, inner, _) => {
            failure_of(*inner, if source.is_empty() { file } else { &source })
        }
        EvalAltResult::ErrorInModule(module, inner, _) => failure_of(*inner, &module),
        EvalAltResult::ErrorTerminated(reason, _) => {
            reason.try_cast().unwrap_or_else(|| Failure::script("the script was stopped"))
        }
        EvalAltResult::ErrorRuntime(thrown, _) => Failure::script(thrown),
        EvalAltResult::ErrorStackOverflow(_) => Failure::script(format!(
            "calls are nested past the limit of {DEEPEST_CALL}; does a function call itself for ever?"
        )),
        EvalAltResult::ErrorDataTooLarge(what, _) => Failure::script(match what.contains("string") {
            true => format!("a string has grown past the limit of {} MB", LONGEST_STRING >> 20),
            false => format!("an array or a map has grown past the limit of {MOST_ITEMS} items"),
        }),
        EvalAltResult::ErrorFunctionNotFound(call, _) if call.starts_with("anon$") => Failure::script(
            "the closure takes the wrong number of parameters",
        )
        .help("a test with `data`, a mock, an entry, on_login and on_region take one: |row| { ... }; all others none"),
        EvalAltResult::ErrorFunctionNotFound(call, _) => unknown_function(&call),
        mut other => Failure::script(other.clear_position()),
    };
    if site.line == 0 { failure } else { failure.at(&site) }
}

/// `call` is a name and the types of its arguments: `total (i64, map)`.
fn unknown_function(call: &str) -> Failure {
    let (name, types) = call.split_once(' ').unwrap_or((call, "()"));
    let plain =
        [("&str | ImmutableString | String", "string"), ("i64", "integer"), ("f64", "float"), ("Fn", "closure")];
    let types = plain.iter().fold(types.to_owned(), |types, (rust, word)| types.replace(rust, word));
    Failure { help: other_name(name, []), ..Failure::script(format!("there is no function {name}{types}")) }
}

/// Help for a name that no function has. `more` are the script's own names.
pub(crate) fn other_name<'a>(name: &str, more: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let foreign = FOREIGN_NAMES.iter().find(|(theirs, _)| *theirs == name).map(|(_, ours)| *ours);
    let known = FUNCTIONS.iter().map(|function| function.name).chain(more);
    foreign.or_else(|| nearest(name, known)).map(|name| format!("did you mean `{name}`?"))
}
