//! The commands that only look: `:screen`, `:why`, `:shot` and `:help`.

use std::path::PathBuf;

use console::{Alignment, measure_text_width, pad_str, style};
use truetap_bindings::Session;
use truetap_evidence::Failure;
use truetap_types::{Target, write_atomically};

use super::commands::{Question, help};
use super::completion::Vocabulary;
use super::show::{self, safe};
use crate::output::say;

const WIDEST_COLUMN: usize = 70;

pub fn answer(session: &mut Session, question: &Question) {
    let answered = match question {
        Question::Screen => screen(session),
        Question::Why(target) => why(session, target),
        Question::Shot(file) => shot(session, file),
        Question::Help => Ok(help()),
    };
    say(answered.unwrap_or_else(|failure| show::failure(session, &failure, None)).trim_end());
}

fn in_columns(rows: &[(String, String)]) -> String {
    let width =
        rows.iter().map(|(left, _)| measure_text_width(left)).filter(|it| *it <= WIDEST_COLUMN).max().unwrap_or(0);
    let line = |(left, right): &(String, String)| {
        format!("  {}   {}\n", pad_str(left, width, Alignment::Left, None), style(right).dim())
    };
    rows.iter().map(line).collect()
}

fn screen(session: &mut Session) -> Result<String, Box<Failure>> {
    let (controls, unnamed) = session.with_device(async |tester| tester.controls().await)?;
    let row = |it: &truetap_steps::Control| {
        (format!("{:<7}{}", it.verb, safe(session, &it.target.to_string())), it.about.clone())
    };
    let more = match unnamed {
        0 if controls.is_empty() => "There is nothing to tap or fill.".to_owned(),
        0 => String::new(),
        _ => format!("  and {unnamed} more, which need a map such as #{{ css: \"…\" }}"),
    };
    Ok(in_columns(&controls.iter().map(row).collect::<Vec<_>>()) + more.as_str())
}

fn why(session: &mut Session, typed: &str) -> Result<String, Box<Failure>> {
    let target = session.parse_target(typed)?;
    let ranking = session.with_device(async |tester| tester.ranking(&target).await)?;
    let rows = ranking.matches.iter().enumerate().map(|(place, found)| {
        let mark = if place < ranking.chosen { "→" } else { " " };
        (
            format!("{mark} {}. {}", place + 1, safe(session, &found.description)),
            safe(session, &found.reasons.join(", ")),
        )
    });
    let near = ranking
        .near_misses
        .iter()
        .map(|name| (format!("     {}", safe(session, name)), "no match: other words".to_owned()));
    let verdict = match ranking.chosen {
        0 => "Nothing answers to it, so a tap would fail: target_missing.".to_owned(),
        1 => "A tap would take the first.".to_owned(),
        tied => format!("The first {tied} tie, so a tap would be refused: target_ambiguous."),
    };
    Ok(format!(
        "Read as {}\n{}{verdict}",
        safe(session, &ranking.reading),
        in_columns(&rows.chain(near).collect::<Vec<_>>())
    ))
}

fn shot(session: &mut Session, file: &str) -> Result<String, Box<Failure>> {
    let unwritable = |error: std::io::Error| Failure::script(format!("can't write the screenshot: {error}"));
    let path = match PathBuf::from(file) {
        _ if file.is_empty() => {
            let folder = session.library().sources().root().make_local_folder().map_err(unwritable)?;
            folder.join(format!("shots/{}.png", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f")))
        }
        path if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) => path,
        _ => PathBuf::from(format!("{file}.png")),
    };
    let png = session.with_device(async |tester| tester.screenshot().await)?;
    write_atomically(&path, |file| file.write_all(&png)).map_err(unwritable)?;
    Ok(format!("Wrote {}", path.display()))
}

pub fn vocabulary(session: &mut Session, wanted: Vocabulary) -> Vec<String> {
    let (library, owned) = (session.library(), |names: Vec<&str>| names.into_iter().map(str::to_owned).collect());
    let mut words: Vec<String> = match wanted {
        Vocabulary::Names => session.names(),
        Vocabulary::Entries => owned(library.entry_names()),
        Vocabulary::Accounts => owned(library.account_names()),
        Vocabulary::Regions => owned(library.region_names()),
        Vocabulary::Targets | Vocabulary::Words => {
            let seen = session.with_device(async |tester| Ok((tester.controls().await?.0, tester.short_lines())));
            let (controls, lines) = seen.unwrap_or_default();
            let targets =
                controls.into_iter().filter(|it| matches!(it.target, Target::Words(_))).map(|it| it.target.words());
            targets.chain(lines.into_iter().filter(|_| wanted == Vocabulary::Words)).collect()
        }
    };
    words.retain(|word| safe(session, word) == *word);
    words
}
