//! When two names are those of one page.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatchPattern;

use crate::page_key::bare_path;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('【', '】'), ('〔', '〕')];
/// What stands between a page's title and its site's.
const SEPARATORS: [&str; 7] = ["|", " - ", " – ", "—", " · ", " • ", " :: "];
const EXTENSIONS: [&str; 5] = [".html", ".htm", ".php", ".aspx", ".jsp"];
const SUFFIXES: [&str; 13] =
    [" page", " screen", " module", "页面", "页", "頁面", "頁", "界面", "模块", "画面", "ページ", "페이지", "화면"];

/// The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// The more a pattern spells out, the better it fits.
    Pattern(Reverse<usize>),
    Loose,
}

impl Fit {
    pub fn is_loose(self) -> bool {
        self == Fit::Loose
    }
}

/// All parts are without case and spacing.
#[derive(Debug, Clone)]
pub(super) struct Name {
    whole: String,
    /// Without the other two parts, and without suffixes.
    core: String,
    bracketed: String,
    /// What follows a separator.
    tail: String,
}

impl Name {
    pub fn new(written: &str) -> Name {
        let folded = |text: &str| text.nfkc().collect::<String>().to_lowercase();
        if written.trim().starts_with('/') {
            let path = folded(&percent_decode_str(&bare_path(written.trim())).decode_utf8_lossy());
            let core = core_of(stem_of(&path));
            return Name { whole: unspaced(&path), core, bracketed: String::new(), tail: String::new() };
        }
        let title = folded(written).split_whitespace().collect::<Vec<_>>().join(" ");
        let (outside, bracketed) = split_brackets(&title);
        let (head, tail) = split_tail(&outside);
        Name { whole: unspaced(&title), core: core_of(head), bracketed: unspaced(&bracketed), tail: unspaced(tail) }
    }

    /// How well this name of a note fits a page's.
    pub fn fit(&self, page: &Name) -> Option<Fit> {
        if self.whole == page.whole {
            return (!self.whole.is_empty()).then_some(Fit::Exact);
        }
        if self.whole.starts_with('/') && self.whole.contains('*') {
            let spelt_out = self.whole.chars().filter(|it| *it != '*').count();
            let matches = WildMatchPattern::<'*', '\0'>::new(&self.whole).matches(&page.whole);
            return matches.then_some(Fit::Pattern(Reverse(spelt_out)));
        }
        // "Shop | Cart" is not "Shop | Login", nor is "Orders (buyer)" "Orders (seller)".
        let agree = |one: &str, other: &str| one.is_empty() || other.is_empty() || one == other;
        let is_same = !self.core.is_empty() && self.core == page.core;
        (is_same && agree(&self.bracketed, &page.bracketed) && agree(&self.tail, &page.tail)).then_some(Fit::Loose)
    }
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

fn stem_of(path: &str) -> &str {
    let path = EXTENSIONS.iter().find_map(|it| path.strip_suffix(it)).unwrap_or(path);
    path.strip_suffix("/index").unwrap_or(path).trim_start_matches(['/', '#'])
}

fn core_of(name: &str) -> String {
    let words = name.replace(['-', '_'], " ");
    let words = words.trim();
    // In 首页 the last character is no suffix.
    let shorter = SUFFIXES.iter().find_map(|it| words.strip_suffix(it)).filter(|rest| rest.chars().count() > 1);
    unspaced(shorter.unwrap_or(words))
}

/// What stands outside brackets, and what inside.
fn split_brackets(title: &str) -> (String, String) {
    let (mut outside, mut inside, mut closers) = (String::new(), String::new(), Vec::new());
    for character in title.chars() {
        match BRACKETS.iter().find(|(opener, _)| *opener == character) {
            Some((_, closer)) => closers.push(*closer),
            None if closers.last() == Some(&character) => drop(closers.pop()),
            None if closers.is_empty() => outside.push(character),
            None => inside.push(character),
        }
    }
    (outside, inside)
}

fn split_tail(title: &str) -> (&str, &str) {
    let splits = SEPARATORS.iter().filter_map(|it| title.split_once(it));
    splits.min_by_key(|(head, _)| head.len()).unwrap_or((title, ""))
}
