//! The one check that every repair passes, whoever has made it: no assertion is dropped, weakened or skipped.

use std::collections::BTreeMap;

use truetap_bindings::literals::{Notation, texts_in};
use truetap_evidence::CaseRecord;
use truetap_types::shortened;

use super::patch::text_of;
use crate::{Plan, Project};

/// `changes` has each file's text before and after. Assertions may be added, and all else about them must stay.
pub fn guard(plan: &Plan, changes: &BTreeMap<String, (String, String)>) -> Result<(), String> {
    for (file, (before, after)) in changes {
        if !Notation::Rhai.is_valid(after) {
            return Err(format!("{file} would no longer parse"));
        }
        let mut kept = plan.library.obligations_in(file, after).into_iter();
        for obligation in plan.library.obligations_in(file, before) {
            if !kept.any(|it| it.terms == obligation.terms) {
                let call = shortened(&obligation.call, 100);
                return Err(format!("it would drop, change or skip {call} at {file}:{}", obligation.line));
            }
        }
        let (old, new) = (texts_in(before), texts_in(after));
        let is_renamed = |words: &str| {
            let count = |texts: &[String]| texts.iter().filter(|text| text.contains(words)).count();
            words.len() > 1 && count(&new) < count(&old)
        };
        for (other, text) in scripts(plan) {
            let quiet = plan.library.quiet_texts_in(&other, changes.get(&other).map_or(&text, |it| &it.1));
            if let Some((words, line)) = quiet.into_iter().find(|(words, _)| is_renamed(words)) {
                return Err(format!(
                    "{other}:{line} still checks by {words:?}, and could no longer fail; change that first"
                ));
            }
        }
        for key in reworded_keys(plan, file, before, after) {
            if let Some(place) = assertion_of(plan, &key) {
                return Err(format!("it would change a region's words for {key:?}, which {place} asserts"));
            }
        }
    }
    Ok(())
}

/// The keys for which a region would give other words, or none, or begin to give some.
fn reworded_keys(plan: &Plan, file: &str, before: &str, after: &str) -> Vec<String> {
    let words = |text| -> BTreeMap<_, _> {
        let regions = plan.library.region_words_in(file, text).into_iter();
        regions
            .flat_map(|(name, entries)| entries.into_iter().map(move |it| ((name.clone(), it.key), it.value.value())))
            .collect()
    };
    let (old, new) = (words(before), words(after));
    old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).map(|(_, key)| key.clone()).collect()
}

/// All of the project's, whichever were asked for, with their texts.
fn scripts(plan: &Plan) -> BTreeMap<String, String> {
    let whole = Project::find(&[plan.project.root.path().to_owned()]).unwrap_or_else(|_| plan.project.clone());
    whole
        .scripts()
        .chain(plan.project.scripts())
        .filter_map(|file| Some((file.clone(), text_of(plan, file)?)))
        .collect()
}

/// The place of an assertion that has these words as one of its texts.
fn assertion_of(plan: &Plan, words: &str) -> Option<String> {
    let quoted = Notation::Rhai.value(&words.into()).to_lowercase();
    scripts(plan).into_iter().find_map(|(file, text)| {
        let obligations = plan.library.obligations_in(&file, &text);
        let asserting =
            obligations.iter().find(|it| it.terms.iter().any(|term| term.to_lowercase().contains(&quoted)))?;
        Some(format!("{file}:{}", asserting.line))
    })
}

/// The same of two runs of one case: each assertion that proved something must do so again.
pub(super) fn guard_run(before: &CaseRecord, after: &CaseRecord) -> Result<(), String> {
    let mut kept = after.steps.iter().filter(|step| step.proves);
    match before
        .steps
        .iter()
        .filter(|it| it.proves)
        .find(|it| !kept.any(|new| (&new.kind, &new.site.file) == (&it.kind, &it.site.file)))
    {
        Some(lost) => Err(format!("{} at {}:{} no longer ran", lost.title, lost.site.file, lost.site.line)),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Request;

    const SCRIPT: &str = r#"const TOTAL = "$5"; const BUTTON = "Pay";
fn check_cart() { assert("1 item"); }
test("pays", #{ tags: ["smoke"] }, || {
    tap("Buy"); // now
    if visible("Offer") { tap("Skip"); } else { assert_not("Offer"); }
    check_cart();
    tap(BUTTON);
    let shown = text_of("Total");
    assert_eq(shown, TOTAL);
    assert(`Paid by ${BUTTON}`, #{ within: "Receipt" });
});
test("other", || { tap("Help"); assert("Thank you"); tap("Hide tips"); assert_not("Hide tips"); });"#;
    const REGION: &str = r#"region("JP", #{ words: #{ "Buy": "買う", "Thank you": "ありがとう" } });"#;

    fn verdict(file: &str, from: &str, to: &str) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        let files = [("cases/a.rhai", SCRIPT), ("adapt/regions.rhai", REGION)];
        for (name, text) in files {
            truetap_types::write_atomically(&folder.path().join(name), |file| file.write_all(text.as_bytes())).unwrap();
        }
        let plan = Plan::load(&Request::new(Project::find(&[folder.path().to_owned()]).unwrap())).unwrap();
        let (name, text) = files.into_iter().find(|(name, _)| name.starts_with(file)).unwrap();
        assert!(text.contains(from), "{from}");
        guard(&plan, &[(name.to_owned(), (text.to_owned(), text.replacen(from, to, 1)))].into())
    }

    #[test]
    fn steps_comments_and_new_assertions_may_change() {
        for (from, to) in [
            (r#"tap("Buy")"#, r#"tap("Menu"); tap(#{ id: "buy" })"#),
            (r#"tap("Skip")"#, r#"tap("Later")"#),
            (r#"tap(BUTTON)"#, r#"tap("Pay now")"#),
            ("// now", "\n\n/* assert(false) */"),
            ("check_cart();", r#"assert("Cart"); check_cart();"#),
            (r#"assert_not("Hide tips");"#, r#"assert_not("Hide tips"); return;"#),
        ] {
            assert_eq!(verdict("cases", from, to), Ok(()), "{to}");
        }
        assert_eq!(verdict("adapt", "買う", "購入"), Ok(()));
    }

    #[test]
    fn no_assertion_may_be_dropped_weakened_or_skipped() {
        for (from, to) in [
            ("assert_eq(shown, TOTAL);", ""),
            ("assert_eq(shown, TOTAL);", "// assert_eq(shown, TOTAL);"),
            ("assert_eq(shown, TOTAL);", "if false { assert_eq(shown, TOTAL); }"),
            ("assert_eq(shown, TOTAL);", "true || assert_eq(shown, TOTAL);"),
            ("assert_eq(shown, TOTAL);", "let later = || assert_eq(shown, TOTAL);"),
            ("assert_eq(shown, TOTAL);", "shown = TOTAL; assert_eq(shown, TOTAL);"),
            (r#"text_of("Total")"#, r#""$5""#),
            (r#""$5""#, r#""$50""#),
            (r#""Pay";"#, r#""Pay now";"#),
            (r#", #{ within: "Receipt" }"#, ""),
            (r#"visible("Offer")"#, "true"),
            ("    check_cart();", ""),
            (r#"tap("Buy");"#, "return;"),
            (r#"tap("Hide tips")"#, r#"tap("Close")"#),
            (r#"["smoke"]"#, r#"["smoke"], skip: true"#),
            (r#"assert("1 item");"#, r#"assert("item");"#),
            (r#"tap("Buy");"#, "tap(;"),
        ] {
            assert!(verdict("cases", from, to).is_err(), "{from} to {to}");
        }
        assert!(verdict("adapt", "ありがとう", "エラー").unwrap_err().contains("cases/a.rhai:12 asserts"));
    }
}
