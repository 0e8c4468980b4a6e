//! Finding the business's note on the page that is shown.

use std::path::Path;

use serde_json::json;
use truetap_driver::Role;
use truetap_knowledge::Note;
use truetap_model::Question;
use truetap_types::shortened;

use super::schema::{none_or_up_to, number};
use super::{object, one_of, word_in};
use crate::Tester;
use crate::failures::Outcome;

const LONGEST_NOTE: usize = 6000;
const MOST_NOTES_OFFERED: usize = 100;

/// The paragraph that opens a prompt. The text must be free of secrets.
pub fn note_for_prompt(text: &str) -> String {
    format!("The team's notes on this page:\n{}\n\n", shortened(text, LONGEST_NOTE))
}

impl Tester {
    /// Its first heading.
    pub(crate) fn page_title(&self) -> String {
        let heading = self.screen.elements().find(|it| it.role == Role::Heading && it.is_seen());
        heading.map(|it| shortened(&self.lasting(self.screen.text_in(it.id).trim()), 80)).unwrap_or_default()
    }

    /// As `note_for_prompt` gives it.
    pub(super) async fn note_on_page(&mut self) -> Outcome<Option<String>> {
        let notes = self.counsel()?.notes;
        let script = self.step().site.file.clone();
        let module = Path::new(&script).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let names = vec![self.page(), self.page_title(), module];
        if let Some(known) = self.consultation.notes.get(&names) {
            return Ok(known.clone());
        }
        let note = match notes.matching(&names.iter().map(String::as_str).collect::<Vec<_>>()) {
            None if (1..=MOST_NOTES_OFFERED).contains(&notes.all().len()) => {
                self.choose_note(notes.all(), &names).await?
            }
            matched => matched,
        };
        let text = note.map(|note| note_for_prompt(&self.masked(&note.text)));
        self.consultation.notes.insert(names, text.clone());
        Ok(text)
    }

    async fn choose_note<'a>(&mut self, notes: &'a [Note], names: &[String]) -> Outcome<Option<&'a Note>> {
        let listed: String =
            notes.iter().zip(1..).map(|(it, number)| format!("{number}. {}\n", json!(it.names))).collect();
        let choices = none_or_up_to(notes.len());
        let question = Question {
            instructions: include_str!("../../prompts/note.txt").to_owned(),
            text: format!(
                "The page, as data: {}\n\nNotes:\n{listed}",
                json!({ "address": names[0], "heading": names[1] })
            ),
            pictures: Vec::new(),
            schema: Some(object([("choice", one_of(&choices)), ("confidence", number())])),
        };
        let answer = self.consult("note", question).await?.ok().filter(|it| self.lack_of_confidence(it).is_none());
        Ok(answer.and_then(|it| notes.get(word_in(&it.json["choice"]).parse::<usize>().ok()?.checked_sub(1)?)))
    }
}
