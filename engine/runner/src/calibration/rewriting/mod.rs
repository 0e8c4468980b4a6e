//! From what a value should become to the least change of its text.

mod entries;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::Value;
use truetap_bindings::literals::{Form, Notation, Written};

use super::shapes::{Fitted, Path, Turn};
pub use crate::splice::spliced;

/// What one mock needs a stretch of a file to say. That may be what it says already.
#[derive(Debug, Clone)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
    /// Edits of one stretch agree if this does.
    pub outline: String,
}

/// An edit for the value, and one for each variable that it is built from. `None` if a computed part has to change.
pub fn edits_for(text: &str, notation: Notation, root: &Written, fitted: &Fitted) -> Option<Vec<Edit>> {
    let mut writer = Writer { text, notation, root, edits: Vec::new(), uses_root: false };
    let new = writer.text_of(fitted)?;
    // Otherwise a variable would be left behind, unused.
    let span = if writer.uses_root { &root.span } else { &root.resolved().span };
    let inner = fitted.origin().filter(|path| !path.0.is_empty()).and_then(|path| writer.written_at(path));
    let new =
        inner.and_then(|inner| outdented(&new, indent_at(text, &inner.span), indent_at(text, span))).unwrap_or(new);
    writer.edits.push(Edit { span: span.clone(), text: new, outline: fitted.outline() });
    Some(writer.edits)
}

fn indent_at<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    let line = text[..span.start].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

/// A value that has lost its envelope, unless some text in it may span lines.
fn outdented(value: &str, from: &str, to: &str) -> Option<String> {
    let is_safe = !["`", "#\"", "\\\n", "\\\r"].iter().any(|mark| value.contains(mark));
    (is_safe && from.starts_with(to)).then(|| value.replace(&format!("\n{from}"), &format!("\n{to}")))
}

/// Whether what is written could have given this value. A parameter may hide a variable of the same name.
pub fn could_give(written: &Written, value: &Value) -> bool {
    match (&written.resolved().form, value) {
        (Form::Scalar(own), _) => own == value || own.as_f64().is_some_and(|own| is_near(own, value)),
        (Form::List(own), Value::Array(items)) => {
            own.len() == items.len() && own.iter().zip(items).all(|(own, item)| could_give(own, item))
        }
        (Form::Map(own), Value::Object(map)) => {
            own.len() == map.len() && own.iter().all(|it| map.get(&it.key).is_some_and(|of| could_give(&it.value, of)))
        }
        (form, _) => !matches!(form, Form::List(_) | Form::Map(_)),
    }
}

/// A fraction may lose its last digit on the way through JSON.
fn is_near(number: f64, value: &Value) -> bool {
    value.as_f64().is_some_and(|other| (number - other).abs() <= 4.0 * f64::EPSILON * number.abs())
}

struct Writer<'a> {
    text: &'a str,
    notation: Notation,
    root: &'a Written,
    edits: Vec<Edit>,
    uses_root: bool,
}

impl<'a> Writer<'a> {
    fn written_at(&self, path: &Path) -> Option<&'a Written> {
        path.0.iter().try_fold(self.root, |written, turn| match (turn, &written.resolved().form) {
            (Turn::Key(key), _) => Some(&written.resolved().entry(key)?.value),
            (Turn::Item(index), Form::List(items)) => items.get(*index),
            (Turn::Item(_), _) => None,
        })
    }

    fn text_of(&mut self, fitted: &Fitted) -> Option<String> {
        let path = match fitted {
            Fitted::New(value) => return Some(self.notation.value(value)),
            Fitted::Map(None, entries) => {
                let entries = entries.iter().map(|(key, it)| Some(self.notation.entry(key, &self.text_of(it)?)));
                return entries.collect::<Option<Vec<String>>>().map(|entries| self.notation.map(&entries));
            }
            _ => fitted.origin()?,
        };
        self.uses_root |= path.0.is_empty();
        let written = self.written_at(path)?;
        match (&written.form, fitted) {
            (_, Fitted::Kept(_)) => self.hold_variables(written, &fitted.outline()),
            // The script may count or compare with it.
            (Form::Variable(_), Fitted::Converted(..)) => return None,
            (Form::Variable(given), _) => {
                let text = self.changed(given.resolved(), fitted)?;
                self.edits.push(Edit { span: given.resolved().span.clone(), text, outline: fitted.outline() });
            }
            _ => return self.changed(written, fitted),
        }
        Some(self.text[written.span.clone()].to_owned())
    }

    /// Another mock must not change a variable that is right for this one.
    fn hold_variables(&mut self, written: &Written, outline: &str) {
        match &written.form {
            Form::Variable(given) => {
                let text = self.text[given.span.clone()].to_owned();
                self.edits.push(Edit { span: given.span.clone(), text, outline: outline.to_owned() });
                self.hold_variables(given, outline);
            }
            Form::List(items) => items.iter().for_each(|item| self.hold_variables(item, outline)),
            _ => written.entries().iter().for_each(|entry| self.hold_variables(&entry.value, outline)),
        }
    }

    fn changed(&mut self, written: &Written, fitted: &Fitted) -> Option<String> {
        let mut splices = Vec::new();
        match (&written.form, fitted) {
            (Form::Scalar(_), Fitted::Converted(_, value)) => return Some(self.notation.value(value)),
            (Form::List(old), Fitted::List(_, new)) => {
                for (old, new) in old.iter().zip(new) {
                    splices.push((old.span.clone(), self.text_of(new)?));
                }
            }
            (Form::Map(old), Fitted::Map(Some(path), new)) => {
                let (mut stays, mut added) = (vec![false; old.len()], Vec::new());
                let is_dropped = |key: &str| new.iter().all(|(kept, _)| kept != key);
                for (key, fitted) in new {
                    let value = self.text_of(fitted)?;
                    let origin = fitted.origin().filter(|it| *it == &path.key(it.name()) && is_dropped(it.name()));
                    let mut names = [key.as_str()].into_iter().chain(origin.map(Path::name));
                    let Some(place) = names.find_map(|name| old.iter().position(|entry| entry.key == name)) else {
                        added.push(self.notation.entry(key, &value));
                        continue;
                    };
                    stays[place] = true;
                    splices.push((old[place].value.span.clone(), value));
                    splices.extend(
                        (old[place].key != *key).then(|| (old[place].key_span.clone(), self.notation.key(key))),
                    );
                }
                splices.extend(entries::rearranged(self.text, old, &stays, &added));
            }
            _ => return None,
        }
        Some(spliced(self.text, written.span.clone(), splices))
    }
}
