//! A region's words: what each label and asserted text is called there.

use rustc_hash::FxHashMap;

use crate::text::{bare, fold};

/// More slots than this would make matching slow, and no label has them.
const MOST_SLOTS: usize = 4;
/// Longer text is looked up only whole.
const LONGEST_WITH_SLOTS: usize = 200;

#[derive(Debug, Default)]
pub struct Glossary {
    /// By folded words.
    whole: FxHashMap<String, String>,
    /// For words that were written with a colon or a star, by what is left without it.
    by_bare_label: FxHashMap<String, String>,
    /// Those with the most words of their own come first.
    patterns: Vec<Pattern>,
}

/// `{n} results`: slots, and the folded words around them.
#[derive(Debug)]
struct Pattern {
    slots: Vec<String>,
    /// One more than the slots.
    fixed: Vec<String>,
    translation: String,
}

/// Text cut at its `{slots}`: the parts between them, and their names.
fn cut(text: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut fixed, mut slots, mut start) = (Vec::new(), Vec::new(), 0);
    for (open, _) in text.match_indices('{') {
        let name = text[open + 1..].split_once('}').map(|(name, _)| name);
        if let Some(name) = name.filter(|it| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_')) {
            fixed.push(&text[start..open]);
            slots.push(name);
            start = open + name.len() + 2;
        }
    }
    fixed.push(&text[start..]);
    (fixed, slots)
}

/// What stands in the slots between `fixed` parts, if the text is made of them.
fn fillings<'a>(fixed: &[String], text: &'a str) -> Option<Vec<&'a str>> {
    let rest = text.strip_prefix(&fixed[0])?;
    if fixed.len() == 1 {
        return rest.is_empty().then(Vec::new);
    }
    let mut ends = rest.char_indices().map(|(start, character)| start + character.len_utf8());
    ends.find_map(|end| Some([vec![&rest[..end]], fillings(&fixed[1..], &rest[end..])?].concat()))
}

impl Glossary {
    pub fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Glossary, String> {
        let mut glossary = Glossary::default();
        for (words, translation) in pairs {
            let folded = fold(&words);
            let (fixed, slots) = cut(&folded);
            let is_unknown = |slot: &&str| !slots.contains(&slot.to_lowercase().as_str());
            if let Some(slot) = cut(&translation).1.into_iter().find(is_unknown) {
                return Err(format!("the translation of {words:?} has {{{slot}}}, which the original lacks"));
            }
            if translation.trim().is_empty() || fixed.concat().trim().is_empty() {
                return Err(format!("{words:?} and its translation must both have words"));
            }
            if slots.len() > MOST_SLOTS {
                return Err(format!("{words:?} is past the limit of {MOST_SLOTS} slots"));
            }
            if slots.is_empty() && bare(&folded) != folded && !folded.contains(char::is_numeric) {
                glossary.by_bare_label.insert(bare(&folded).to_owned(), translation.clone());
            }
            if !slots.is_empty() {
                let owned = |parts: Vec<&str>| parts.into_iter().map(str::to_owned).collect();
                glossary.patterns.push(Pattern { slots: owned(slots), fixed: owned(fixed), translation });
            } else if let Some(other) = glossary.whole.insert(folded.clone(), translation.clone())
                && fold(&other) != fold(&translation)
            {
                return Err(format!("{words:?} is translated twice, as {other:?} and as {translation:?}"));
            }
        }
        glossary.patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.fixed.concat().len()));
        Ok(glossary)
    }

    /// A label is found with or without its colon or star. Its count stays, since an assertion may be about that.
    fn look_up(&self, folded: &str) -> Option<String> {
        if let Some(translation) = self.whole.get(folded) {
            return Some(translation.clone());
        }
        let label = bare(folded);
        let translation = self.whole.get(label).or_else(|| self.by_bare_label.get(label))?;
        let count = folded.split_once(label).map(|(_, rest)| rest).filter(|rest| rest.contains(char::is_numeric));
        Some(format!("{translation}{}", count.unwrap_or_default()))
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.patterns.is_empty()
    }

    /// `None` for words that the region leaves as they are.
    pub fn translation(&self, words: &str) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        let folded = fold(words);
        let by_pattern = || {
            let mut patterns = self.patterns.iter().filter(|_| folded.len() <= LONGEST_WITH_SLOTS);
            patterns.find_map(|pattern| Some(self.fill(pattern, &fillings(&pattern.fixed, &folded)?)))
        };
        self.look_up(&folded).or_else(by_pattern)
    }

    pub fn translate(&self, words: &str) -> String {
        self.translation(words).unwrap_or_else(|| words.to_owned())
    }

    fn fill(&self, pattern: &Pattern, fillings: &[&str]) -> String {
        let (fixed, slots) = cut(&pattern.translation);
        let filling = |slot: &str| {
            let words = fillings[pattern.slots.iter().position(|it| *it == slot.to_lowercase())?];
            Some(self.look_up(words).unwrap_or_else(|| words.to_owned()))
        };
        let after_each = slots.into_iter().map(filling).chain([None]);
        fixed
            .into_iter()
            .zip(after_each)
            .map(|(part, filling)| part.to_owned() + &filling.unwrap_or_default())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glossary(pairs: &[(&str, &str)]) -> Result<Glossary, String> {
        Glossary::new(pairs.iter().map(|(words, translation)| (words.to_string(), translation.to_string())))
    }

    #[test]
    fn whole_words_come_before_the_most_specific_pattern() {
        let words = glossary(&[
            ("{n} results", "結果 {n} 件"),
            ("No results", "該当なし"),
            ("{n} of {all} results", "{all} 件中 {n} 件"),
            ("Remove {item}", "{item}を削除"),
            ("Blue mug", "青いマグ"),
        ]);
        let translated = |text| words.as_ref().unwrap().translation(text);
        assert_eq!(translated("no  results:").as_deref(), Some("該当なし"));
        assert_eq!(translated("1,200 Results").as_deref(), Some("結果 1,200 件"));
        assert_eq!(translated("3 of 40 results").as_deref(), Some("40 件中 3 件"));
        assert_eq!(translated("Remove Blue mug").as_deref(), Some("青いマグを削除"));
        assert_eq!(
            [translated("results"), translated("Blue mug lid"), translated("3 results here")],
            [None, None, None]
        );
    }

    #[test]
    fn a_label_keeps_its_count_and_is_found_without_its_colon() {
        let words = glossary(&[("Cart", "Kosár"), ("Name:", "Név:")]).unwrap();
        assert_eq!(["Cart (3)", "Cart *", "Name"].map(|it| words.translate(it)), ["Kosár (3)", "Kosár", "Név:"]);
    }

    #[test]
    fn a_translation_that_could_never_match_is_refused() {
        assert!(glossary(&[("{n} items", "{m} 点")]).unwrap_err().contains("{m}"));
        assert!(glossary(&[("Pay", " ")]).unwrap_err().contains("must both have words"));
        assert!(glossary(&[("Pay", "支払う"), ("PAY", "購入")]).unwrap_err().contains("twice"));
    }
}
