//! How well a label answers to the words asked for.

use crate::icons::icons_meaning;
use crate::text::{bare, fold, is_among, places};

/// Better fits are greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// The words stand somewhere in longer plain text. Enough to look at, never to act on.
    Mention,
    /// The rest of the label doesn't change its meaning.
    Part,
    /// By an icon, or by text beside a field.
    Implied,
    /// But for a glyph, a badge or a price.
    Decorated,
    Synonym,
    Exact,
    /// Down to a count that the words spell out.
    Verbatim,
}

impl Fit {
    pub fn is_whole(self) -> bool {
        self >= Fit::Implied
    }
}

const SYNONYMS: [&str; 20] = [
    "log in|login|log on|sign in|signin|sign-in|log-in",
    "log out|logout|log off|sign out|signout|sign-out",
    "sign up|signup|sign-up|register|create account|create an account",
    "add to cart|add to basket|add to bag",
    "cart|basket|shopping cart|shopping basket|shopping bag",
    "checkout|check out",
    "email|e-mail|email address|e-mail address",
    "phone|phone number|telephone",
    "postcode|post code|postal code|zip code|zip",
    "username|user name",
    "first name|given name",
    "last name|surname|family name",
    "quantity|qty",
    "previous|prev",
    "ok|okay",
    "settings|preferences",
    "favourite|favorite",
    "colour|color",
    "登录|登陆|登入",
    "ログイン|サインイン",
];
const NEUTRAL_BEFORE: &str =
    "the a an your my enter type select choose pick view see open go proceed continue to please toggle main";
const NEUTRAL_AFTER: &str =
    "now here today please page address number securely changes dialog modal window panel banner item items step slide";
const CJK_NEUTRAL: &str =
    "する を入力 请输入 请选择 立即 今すぐ へ進む を入力してください を選択 を選択してください お ご";
/// A field's label may go on with one of these, and still ask for the same thing.
const FIELD_SEQUELS: [&str; 5] = ["to ", "for ", "about ", "in ", "line 1"];
const NEGATIONS: &str = "not no don't never without";
/// With one of these in it, a longer label does more, or less, than the words say.
const CHANGERS: &str = "and & then also or not no don't never without all every everything other others another as \
                        confirm confirmation again repeat new old hint later undo cancel";
const BREAKS: [&str; 9] = [":", ",", ";", "|", "·", "•", "- ", "(", ". "];

/// Words that are being looked for.
#[derive(Debug, Clone)]
pub(crate) struct Wanted {
    pub folded: String,
    /// Without trailing marks.
    pub key: String,
    synonyms: Vec<&'static str>,
    /// The names of the icons that mean it.
    pub icons: Vec<&'static str>,
}

fn has_word_of(text: &str, list: &str) -> bool {
    text.split(|it: char| !it.is_alphanumeric() && !"'&".contains(it)).any(|word| is_among(word, list))
}

pub(crate) fn changes_meaning(rest: &str) -> bool {
    has_word_of(rest, CHANGERS)
}

/// Numbers, prices and codes, with no word among them.
pub(crate) fn is_figure(text: &str) -> bool {
    text.split(' ').all(|word| word.contains(|it: char| it.is_numeric()) || !word.contains(char::is_alphabetic))
}

fn is_price(text: &str) -> bool {
    is_figure(text) && text.contains(['$', '€', '£', '¥', '₹', '₩', '円', '元']) && text.contains(char::is_numeric)
}

impl Wanted {
    pub fn new(words: &str) -> Wanted {
        let folded = fold(words);
        let key = bare(&folded).to_owned();
        let group = SYNONYMS.iter().find(|group| group.split('|').any(|word| word == key));
        let synonyms = group.map(|group| group.split('|').collect()).unwrap_or_default();
        let wanted = Wanted { folded, key, synonyms, icons: Vec::new() };
        Wanted { icons: icons_meaning(&wanted), ..wanted }
    }

    /// Whether a folded name is the words, or a sure synonym of them.
    pub fn is(&self, name: &str) -> bool {
        name == self.key || self.synonyms.contains(&name)
    }

    /// A quick test that rules out most of a page: whether folded text has the first of the words, or of a synonym.
    pub fn may_be_in(&self, folded: &str) -> bool {
        let has_first_word = |words: &str| folded.contains(words.split_once(' ').map_or(words, |(first, _)| first));
        has_first_word(&self.key) || self.synonyms.iter().any(|synonym| has_first_word(synonym))
    }

    /// An order number or an address picks out one thing wherever it stands.
    pub fn is_distinctive(&self) -> bool {
        self.key.contains('@') || (self.key.ends_with(|it: char| it.is_ascii_digit()) && self.key.len() > 3)
    }

    /// What stands before and after the words in a folded label.
    pub fn rest_of<'a>(&self, label: &'a str) -> Option<(&'a str, &'a str)> {
        places(label, &self.key).next().map(|start| (&label[..start], &label[start + self.key.len()..]))
    }

    pub fn fit(&self, folded: &str, of_field: bool) -> Option<Fit> {
        let label = bare(folded);
        if label == self.key {
            let spells_count = folded == self.folded && folded != label && folded.ends_with([')', ']']);
            return Some(if spells_count { Fit::Verbatim } else { Fit::Exact });
        }
        if self.is(label) {
            return Some(Fit::Synonym);
        }
        if self.is_but_for_glyphs(label) {
            return Some(Fit::Decorated);
        }
        let (before, after) = self.rest_of(label).filter(|_| self.key.contains(char::is_alphanumeric))?;
        let ends_in_price = after.starts_with(' ') && is_price(after) && !self.key.ends_with(char::is_numeric);
        if ends_in_price && !before.contains(char::is_alphanumeric) {
            return Some(Fit::Decorated);
        }
        // `I accept the terms of sale` is the checkbox for the terms.
        let is_consent = of_field && label.starts_with("i ") && !has_word_of(label, NEGATIONS);
        let means_the_same = may_precede(before) && self.may_follow(after, of_field && before.is_empty());
        Some(if means_the_same || is_consent { Fit::Part } else { Fit::Mention })
    }

    /// `← Back` is `Back`, but `C++` is not `C`, nor `-5` `5`.
    fn is_but_for_glyphs(&self, label: &str) -> bool {
        let words = label.trim_matches(|it: char| !it.is_alphanumeric());
        self.is(words)
            && words.starts_with(char::is_alphabetic)
            && !words.ends_with(char::is_numeric)
            && !label.ends_with(['+', '#', '-'])
    }

    fn may_follow(&self, after: &str, starts_field_label: bool) -> bool {
        let rest = after.trim_start();
        let mut words = rest.trim_end_matches(['!', '.', '?']).split_whitespace();
        let is_neutral = words.all(|word| is_among(word, NEUTRAL_AFTER) || is_among(word, CJK_NEUTRAL));
        if is_neutral || (starts_field_label && (rest.starts_with("or ") || rest == "name")) {
            return true;
        }
        // Joined on, as in `Model-X`, it makes another name.
        let is_joined = !after.starts_with([' ', ':', ',', ';', '(', '.']);
        let is_value = is_figure(rest) && !self.key.ends_with(char::is_numeric);
        let is_aside = BREAKS.iter().any(|mark| rest.starts_with(mark));
        // `Remember me on this device` is `Remember me`, but `Name on card` is not `Name`.
        let is_sequel = starts_field_label
            && (FIELD_SEQUELS.iter().any(|it| rest.starts_with(it))
                || (self.key.contains(' ') && rest.starts_with("on ")));
        let is_open_ended = self.key == "search" || (self.key == "continue" && rest.starts_with("to "));
        !is_joined && !changes_meaning(rest) && (is_value || is_aside || is_sequel || is_open_ended)
    }
}

fn may_precede(before: &str) -> bool {
    let is_neutral = |word: &str| is_among(word, NEUTRAL_BEFORE) || !word.contains(char::is_alphanumeric);
    let is_broken_off = BREAKS.iter().any(|mark| before.trim_end().ends_with(mark.trim_end()));
    let leads_in = before.ends_with(' ') && (before.split_whitespace().all(is_neutral) || is_broken_off);
    before.is_empty() || is_among(before, CJK_NEUTRAL) || (leads_in && !changes_meaning(before))
}

/// The indices of the options that answer best to the words. More than one is a tie.
pub fn pick_option(options: &[String], words: &str) -> Vec<usize> {
    let wanted = Wanted::new(words);
    let fits: Vec<Option<Fit>> =
        options.iter().map(|option| wanted.fit(&fold(option), false).filter(|fit| *fit > Fit::Mention)).collect();
    let best = fits.iter().copied().max().flatten();
    let mut found: Vec<usize> = (0..options.len()).filter(|index| best.is_some() && fits[*index] == best).collect();
    // A country listed at the top and again in its place is one choice.
    found.dedup_by_key(|index| &options[*index]);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(words: &str, label: &str) -> Option<Fit> {
        Wanted::new(words).fit(&fold(label), false).filter(|fit| *fit > Fit::Mention)
    }

    #[test]
    fn a_longer_label_fits_only_if_it_means_the_same() {
        let same = [
            ("Log in", "Sign in", Fit::Synonym),
            ("Back", "← Back", Fit::Decorated),
            ("Pay", "Pay $30.00", Fit::Decorated),
            ("Save", "Save changes", Fit::Part),
            ("Checkout", "Proceed to checkout", Fit::Part),
            ("Total", "Total: $30", Fit::Part),
            ("Invoice 42", "Invoice 42 - Acme", Fit::Part),
        ];
        for (words, label, expected) in same {
            assert_eq!(fit(words, label), Some(expected), "{words} for {label}");
        }
        let other = [
            ("Save", "Save and add another"),
            ("Save", "Save as draft"),
            ("Save", "Don't save"),
            ("Delete", "Delete all"),
            ("Delete", "Delete account"),
            ("Cancel", "Cancel order"),
            ("Subscribe", "Unsubscribe"),
            ("Log in", "Log out"),
            ("Blue mug", "Blue mug lid"),
            ("Green", "Dark green"),
            ("Story 2", "Story 23"),
            ("5", "-5"),
            ("C", "C++"),
            ("保存", "保存して続ける"),
            ("关注", "取消关注"),
        ];
        for (words, label) in other {
            assert_eq!(fit(words, label), None, "{words} for {label}");
        }
    }

    #[test]
    fn an_option_is_picked_by_its_whole_label_first() {
        let options = ["Dark green", "Green (sold out)", "Green", "Norway", "Norway"].map(String::from);
        assert_eq!(pick_option(&options, "green"), [2]);
        assert_eq!(pick_option(&options, "Norway"), [3]);
        assert_eq!(pick_option(&options, "Dark"), [0usize; 0]);
    }
}
