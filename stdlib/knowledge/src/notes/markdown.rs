//! Reads a note's names from its Markdown.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use serde_saphyr::UserMessageFormatter;

use super::Note;

const NAMING_KEYS: [&str; 2] = ["pages", "names"];

/// `None` for a note that says nothing.
pub(super) fn parse(file: String, text: &str, warnings: &mut Vec<String>) -> Option<Note> {
    let (yaml, body) = split_front_matter(text.trim_start_matches('\n')).unwrap_or(("", text));
    let mut names = vec![Path::new(&file).file_stem().unwrap_or_default().to_string_lossy().into_owned()];
    names.push(first_heading(body));
    let mut kept = body;
    match listed_names(yaml) {
        Ok(listed) => names.extend(listed),
        Err(why) => {
            warnings.push(format!("{file:?}: the names in its front matter are not used: {why}"));
            // It may be prose between two rules.
            kept = text;
        }
    }
    if kept.trim().is_empty() {
        warnings.push(format!("{file:?} has no text, and is not used"));
        return None;
    }
    let mut met = HashSet::new();
    let names = names.iter().map(|it| it.trim()).filter(|it| !it.is_empty() && met.insert(*it));
    Some(Note { file, names: names.map(str::to_owned).collect(), text: kept.trim_matches('\n').to_owned() })
}

/// The YAML keeps its opening line, so that an error's line is the file's.
fn split_front_matter(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let mut end = lines.next().filter(|line| line.trim_end() == "---")?.len();
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return Some((&text[..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

fn first_heading(body: &str) -> String {
    Parser::new_ext(body, Options::ENABLE_HEADING_ATTRIBUTES)
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))))
        .filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text),
            Event::SoftBreak | Event::HardBreak => Some(" ".into()),
            _ => None,
        })
        .fold(String::new(), |heading, text| heading + &text)
}

fn listed_names(yaml: &str) -> Result<Vec<String>, String> {
    if yaml.is_empty() {
        return Ok(Vec::new());
    }
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let fields: Option<BTreeMap<String, Value>> = serde_saphyr::from_str_with_options(yaml, options)
        .map_err(|error| error.render_with_formatter(&UserMessageFormatter))?;
    let mut names = Vec::new();
    for (key, value) in fields.iter().flatten().filter(|(key, _)| NAMING_KEYS.contains(&&*key.to_lowercase())) {
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::Null => {}
                Value::String(name) => names.push(name.clone()),
                Value::Number(_) | Value::Bool(_) => names.push(item.to_string()),
                _ => return Err(format!("{key} takes a name or a list of names; quote one that has `:` or `[`")),
            }
        }
    }
    Ok(names)
}
