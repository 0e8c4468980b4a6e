//! One `mock` call, held against what the server said in every case that made it.

mod pattern;
mod reply;

use serde_json::Value;
use truetap_bindings::literals::{Notation, Written, arguments_at, json_document, offset_of};
use truetap_types::Site;

use super::discretion::Discretion;
use super::drafts::Drafts;
use super::note::{Note, NoteKind};
use super::proposals::Proposal;
use super::survey::Use;

#[derive(Default)]
pub(super) struct Reviewed {
    pub notes: Vec<Note>,
    pub proposals: Vec<Proposal>,
}

/// A value where it is written.
struct Source {
    file: String,
    text: String,
    notation: Notation,
    written: Written,
}

struct Review<'a> {
    site: &'a Site,
    uses: &'a [Use<'a>],
    drafts: &'a Drafts,
    discretion: &'a Discretion,
    /// The call's two arguments, unless it can't be read.
    pattern: Option<Source>,
    reply: Option<Source>,
}

pub(super) fn review(site: &Site, uses: &[Use], drafts: &Drafts, discretion: &Discretion, found: &mut Reviewed) {
    let file = drafts.real_name(&site.file);
    let text = drafts.text(&file).unwrap_or_default();
    let arguments = offset_of(&text, site).and_then(|name| arguments_at(&text, name)).filter(|it| it.len() >= 2);
    let source = |written| Source { file: file.clone(), text: text.clone(), notation: Notation::Rhai, written };
    let mut arguments = arguments.into_iter().flatten().map(source);
    let review = Review { site, uses, drafts, discretion, pattern: arguments.next(), reply: arguments.next() };
    review.check_pattern(found);
    review.check_replies(found);
}

fn json_in(body: &[u8]) -> Option<Value> {
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).ok()
}

impl Review<'_> {
    fn note(&self, kind: NoteKind, pattern: &str, text: impl std::fmt::Display) -> Note {
        Note::new(kind, self.site, format!("{pattern}: {text}"))
    }

    fn reply_key(&self, key: &str) -> Option<&Written> {
        Some(&self.reply.as_ref()?.written.resolved().entry(key)?.value)
    }

    /// The reply's `json`, or its `file` if that is JSON.
    fn body(&self) -> Option<Source> {
        if let Some((script, json)) = self.reply.as_ref().zip(self.reply_key("json")) {
            return Some(Source {
                file: script.file.clone(),
                text: script.text.clone(),
                written: json.clone(),
                ..*script
            });
        }
        let file = self.drafts.real_name(self.reply_key("file")?.resolved().scalar()?.as_str()?);
        let text = self.drafts.text(&file)?;
        Some(Source { written: json_document(&text)?, file, text, notation: Notation::Json })
    }
}
