//! Keys by their names, on a US keyboard.

use chromiumoxide_cdp::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};

const ALT: i64 = 1;
const CONTROL: i64 = 2;
const META: i64 = 4;
const SHIFT: i64 = 8;

/// Each key's name, other spellings in lower case, its key code, and the modifier that it is.
const NAMED: [(&str, &str, i64, i64); 19] = [
    ("Enter", "return", 13, 0),
    ("Tab", "", 9, 0),
    ("Escape", "esc", 27, 0),
    ("Backspace", "", 8, 0),
    ("Delete", "del", 46, 0),
    ("Insert", "", 45, 0),
    ("ArrowLeft", "left", 37, 0),
    ("ArrowUp", "up", 38, 0),
    ("ArrowRight", "right", 39, 0),
    ("ArrowDown", "down", 40, 0),
    ("Home", "", 36, 0),
    ("End", "", 35, 0),
    ("PageUp", "", 33, 0),
    ("PageDown", "", 34, 0),
    ("ContextMenu", "", 93, 0),
    ("Alt", "option", 18, ALT),
    ("Control", "ctrl", 17, CONTROL),
    ("Meta", "cmd command", 91, META),
    ("Shift", "", 16, SHIFT),
];
/// Each key's character, its character with Shift, its code and its key code.
const PUNCTUATION: [(char, char, &str, i64); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Key {
    name: String,
    code: String,
    key_code: i64,
    text: Option<String>,
    modifier: i64,
}

impl Key {
    pub fn typing(character: char) -> Key {
        if let Some(name) =
            [('\n', "Enter"), ('\t', "Tab")].iter().find(|(it, _)| *it == character).and_then(|it| Key::named(it.1))
        {
            return name;
        }
        let digit = ")!@#$%^&*(".find(character).map(|index| index as u32).or(character.to_digit(10));
        let punctuation = PUNCTUATION.iter().find(|(plain, shifted, ..)| [*plain, *shifted].contains(&character));
        let capital = character.to_ascii_uppercase();
        let (code, key_code) = match (digit, punctuation) {
            (Some(digit), _) => (format!("Digit{digit}"), i64::from(digit) + 48),
            (_, Some(&(_, _, code, key_code))) => (code.to_owned(), key_code),
            _ if character.is_ascii_alphabetic() => (format!("Key{capital}"), capital as i64),
            _ => (String::new(), 0),
        };
        Key { name: character.into(), code, key_code, text: Some(character.into()), modifier: 0 }
    }

    fn named(written: &str) -> Option<Key> {
        let mut characters = written.chars();
        if let (Some(character), None) = (characters.next(), characters.next()) {
            return Some(Key::typing(character));
        }
        let wanted = written.replace([' ', '_'], "").to_lowercase();
        if wanted == "space" {
            return Some(Key::typing(' '));
        }
        if let Some(number @ 1..=12) = wanted.strip_prefix('f').and_then(|number| number.parse::<i64>().ok()) {
            return Some(Key {
                name: format!("F{number}"),
                code: format!("F{number}"),
                key_code: 111 + number,
                ..Key::default()
            });
        }
        let is_it = |name: &str, others: &str| {
            name.eq_ignore_ascii_case(&wanted) || others.split_whitespace().any(|it| it == wanted)
        };
        let &(name, _, key_code, modifier) = NAMED.iter().find(|(name, others, ..)| is_it(name, others))?;
        let code = if modifier == 0 { name.to_owned() } else { format!("{name}Left") };
        Some(Key { name: name.to_owned(), code, key_code, text: (name == "Enter").then(|| "\r".to_owned()), modifier })
    }

    /// Whether a keyboard can make its character. Any other comes from an input method.
    pub fn is_on_keyboard(&self) -> bool {
        self.key_code != 0
    }

    fn event(&self, down: bool, modifiers: i64) -> DispatchKeyEventParams {
        let shifted = |text: &String| if modifiers & SHIFT == 0 { text.clone() } else { text.to_ascii_uppercase() };
        let text = self.text.as_ref().filter(|_| down && modifiers & !SHIFT == 0).map(shifted);
        let mut event = DispatchKeyEventParams::new(match (down, &text) {
            (false, _) => DispatchKeyEventType::KeyUp,
            (true, Some(_)) => DispatchKeyEventType::KeyDown,
            (true, None) => DispatchKeyEventType::RawKeyDown,
        });
        // A shortcut is written `Control+A`, but the page is told `a`.
        let name = match self.name.len() {
            1 if modifiers & SHIFT != 0 => self.name.to_ascii_uppercase(),
            1 if modifiers != 0 => self.name.to_ascii_lowercase(),
            _ => self.name.clone(),
        };
        (event.key, event.code, event.text) = (Some(name), Some(self.code.clone()), text);
        (event.windows_virtual_key_code, event.modifiers) = (Some(self.key_code), Some(modifiers));
        event
    }
}

/// Reads `Enter` or `Control+Shift+Z`.
pub fn parse_chord(chord: &str) -> Result<Vec<Key>, String> {
    let (modifiers, last) = match chord.strip_suffix('+') {
        Some(rest) => (rest.trim_end().trim_end_matches('+'), "+"),
        None => chord.rsplit_once('+').unwrap_or(("", chord)),
    };
    let names = modifiers.split('+').filter(|name| !name.is_empty()).chain([last]);
    let key = |name: &str| {
        Key::named(if name.trim().is_empty() { name } else { name.trim() }).ok_or_else(|| {
            let known: Vec<&str> = NAMED.iter().map(|(name, ..)| *name).collect();
            format!("{name:?} is not a key; use one character, Space, F1 to F12, or {}", known.join(", "))
        })
    };
    names.map(key).collect()
}

/// Presses the keys in order, and lets go of them in reverse.
pub fn strokes(keys: &[Key]) -> Vec<DispatchKeyEventParams> {
    let held = |count: usize| keys[..count].iter().fold(0, |modifiers, key| modifiers | key.modifier);
    let downs = keys.iter().enumerate().map(|(index, key)| key.event(true, held(index + 1)));
    downs.chain(keys.iter().enumerate().rev().map(|(index, key)| key.event(false, held(index)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chord_holds_its_modifiers_and_types_nothing() {
        let events = strokes(&parse_chord("ctrl + A").unwrap());
        let seen: Vec<_> =
            events.iter().map(|it| (it.key.as_deref().unwrap(), it.modifiers.unwrap(), it.text.is_some())).collect();
        assert_eq!(seen, [("Control", 2, false), ("a", 2, false), ("a", 2, false), ("Control", 0, false)]);
    }

    #[test]
    fn keys_are_known_by_their_usual_spellings() {
        for (written, code) in
            [("enter", "Enter"), ("Page Down", "PageDown"), ("Control++", "Equal"), ("+", "Equal"), (" ", "Space")]
        {
            assert_eq!(parse_chord(written).unwrap().last().unwrap().code, code, "{written}");
        }
        assert!(parse_chord("Entr").unwrap_err().contains("\"Entr\" is not a key"));
        assert!(parse_chord("").is_err());
    }
}
