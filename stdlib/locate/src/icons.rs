//! What an icon means, by its glyph or by the names that its markup gives it.

use truetap_driver::Element;

use crate::fit::Wanted;
use crate::scene::Scene;

/// The words that a person would use, then other names and glyphs of the icon.
const MEANINGS: [(&str, &str); 27] = [
    ("close|dismiss", "closebtn"),
    ("delete|remove|trash", "destroy|bin|trash can|trash alt|del|🗑"),
    ("edit|pencil", "pen|pen to square|pencil square|✎|✏|🖉"),
    ("cart", "bag|trolley|minicart|mini cart|cart shopping|🛒|🛍"),
    ("search", "magnifier|magnifying glass|loupe|🔍|🔎"),
    ("menu|hamburger", "bars|burger|navicon|☰|≡"),
    ("more", "ellipsis|kebab|dots|three dots|more vert|more horiz|ellipsis v|ellipsis vertical|⋮|⋯|…|..."),
    ("settings|gear", "cog|⚙"),
    ("add|plus|increase", "increment|+|➕"),
    ("minus|decrease", "decrement|-|−|➖"),
    ("back|previous", "arrow left|arrow back|chevron left|angle left|←|‹|❮|◀|<"),
    ("next|forward", "arrow right|arrow forward|chevron right|angle right|→|›|❯|>"),
    ("favourite|like|heart", "fav|wishlist|♥|♡|❤"),
    ("star|favourite", "★|☆|⭐"),
    ("account|profile|user", "avatar|person|account circle|user circle|👤"),
    ("notifications|bell", "notification|🔔"),
    ("home", "house|🏠|⌂"),
    ("refresh|reload", "↻|⟳|🔄"),
    ("help", "question|question circle|?|❓"),
    ("info", "info circle|ℹ|ⓘ"),
    ("copy", "clipboard|content copy|📋"),
    ("share", "share alt"),
    ("download", "⬇|⤓"),
    ("filter", "funnel"),
    ("play", "▶|►"),
    ("pause", "⏸"),
    ("confirm|done", "check|checkmark|✓|✔"),
];
const CROSSES: [&str; 12] = ["×", "✖", "✕", "✗", "✘", "❌", "╳", "x", "times", "xmark", "cross", "x mark"];
/// Parts of names that say nothing of the picture.
const NOISE: &str = "fa fas far icon icons ico ic i btn button svg img solid regular outline outlined filled fill o bi mdi \
                     lucide feather glyphicon anticon el ion pi ti js link nav navbar header site top toggle trigger action \
                     sm lg small large white black dark light input field box";

/// `fa-shopping-cart` and `ShoppingCartIcon` both give `shopping cart`.
fn plain_name(name: &str) -> String {
    let name = name.rsplit("__").find(|part| !part.is_empty()).unwrap_or(name);
    if !name.contains(char::is_alphabetic) {
        return name.trim_end_matches('\u{fe0f}').to_owned();
    }
    let mut spaced = String::new();
    let mut after_small = false;
    for character in name.chars() {
        if !character.is_alphabetic() || (character.is_uppercase() && after_small) {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase().filter(|it| it.is_alphabetic()));
        after_small = character.is_lowercase();
    }
    spaced
        .split_whitespace()
        .filter(|word| !NOISE.split_whitespace().any(|noise| noise == *word))
        .collect::<Vec<_>>()
        .join(" ")
}

impl Scene<'_> {
    pub(crate) fn icon_means(&self, element: &Element, wanted: &Wanted) -> bool {
        let hints = self.screen.subtree(element.id).take(8).flat_map(|part| {
            let ids = [&part.test_id, &part.native_id].into_iter().flatten().map(String::as_str);
            part.classes.split(' ').chain(part.icon.split(' ')).chain(ids)
        });
        let shown = self.text(element.id).unwrap_or_default().split(' ');
        let names: Vec<String> = hints.chain(shown).map(plain_name).filter(|name| !name.is_empty()).collect();
        let is_named = |list: &str| list.split('|').any(|alias| names.iter().any(|name| name == alias));
        let mut meanings: Vec<&str> =
            MEANINGS.iter().filter(|(words, others)| is_named(words) || is_named(others)).map(|it| it.0).collect();
        // A cross closes, or in a row removes, unless the markup says which.
        if meanings.is_empty() && names.iter().any(|name| CROSSES.contains(&name.as_str())) {
            meanings.push("close|dismiss|x|cross");
            meanings.extend(self.row_around(element.id).map(|_| "delete|remove"));
        }
        meanings
            .iter()
            .flat_map(|words| words.split('|'))
            .chain(names.iter().map(String::as_str))
            .any(|word| wanted.is(word))
    }
}
