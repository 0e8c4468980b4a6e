//! Definition files, from which Rhai's language server completes and explains calls.

use super::{Aliases, FUNCTIONS, Function, function};
use crate::scripts::{BUNDLED, Script};

/// The forms that a function has besides its usual one.
const OTHER_FORMS: [(&str, &str); 10] = [
    ("fill", "fields"),
    ("assert", "holds, message"),
    ("assert_eq", "actual, expected, message"),
    ("diff", "first, second"),
    ("capture", "target"),
    ("go_to", "entry"),
    ("param", "name, otherwise"),
    ("test", "name, options, body"),
    ("account", ""),
    ("region", ""),
];

fn type_of(parameter: &str) -> &'static str {
    match parameter {
        "body" => "Fn",
        "options" | "details" | "params" | "fields" => "Map",
        "width" | "height" | "milliseconds" => "int",
        "name" | "address" | "pattern" | "key" | "source" | "method" | "entry" | "direction" | "answer" => "String",
        _ => "?",
    }
}

fn define(name: &str, function: &Function) -> String {
    let other_forms = OTHER_FORMS.iter().filter(|(name, _)| *name == function.name).map(|(_, form)| form.to_string());
    let with_options = function.is_step().then(|| format!("{}, options", function.parameters));
    let options = match function.options().join("`, `") {
        options if options.is_empty() => options,
        options => format!("///\n/// Options: `{options}`.\n"),
    };
    let forms = [function.parameters.to_owned()].into_iter().chain(other_forms).chain(with_options);
    let definitions = forms.map(|form| {
        let names = form.split(", ").filter(|parameter| !parameter.is_empty());
        let parameters: Vec<String> = names.map(|parameter| format!("{parameter}: {}", type_of(parameter))).collect();
        format!("\n/// {}\n{options}fn {name}({}) -> ?;\n", function.about, parameters.join(", "))
    });
    definitions.collect()
}

/// Each file's name and text: one for Truetap's own names, and one for each bundled language.
pub fn definitions() -> Vec<(String, String)> {
    let own: String = FUNCTIONS.iter().map(|function| define(function.name, function)).collect();
    let languages = BUNDLED.iter().map(|(file, text)| {
        let mut aliases = Aliases::default();
        Script::parse(file, (*text).to_owned()).iter().for_each(|script| aliases.learn(script));
        let defined = aliases.iter().filter_map(|(name, meant)| Some(define(name, function(meant)?)));
        (file.trim_end_matches(".rhai").replace('/', "-"), defined.collect())
    });
    let files = [("truetap".to_owned(), own)].into_iter().chain(languages);
    files.map(|(name, text)| (format!("{name}.d.rhai"), format!("module static;\n{text}"))).collect()
}
