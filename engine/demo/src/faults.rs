//! The faults that the shop can be told to have.

/// Each is named for the kind of finding that it brings. `site/assets/faults.js` plants them.
pub const FAULTS: [&str; 13] = [
    "overlap",
    "clipped",
    "protrusion",
    "viewport_overflow",
    "misaligned",
    "blank",
    "broken_image",
    "raw_text",
    "low_contrast",
    "dead_tap",
    "inconsistent",
    "js_error",
    "request_failed",
];

/// The shop with other words and markup, which healing should mend.
pub const REDESIGN: &str = "redesign";
/// The shop with no way to order, which it must not.
pub const NO_ORDER_BUTTON: &str = "no_order_button";

/// Those that are planted, with spaces between them.
#[derive(Debug, Clone)]
pub(crate) struct Planted(pub String);

impl Planted {
    pub fn of(names: &[String]) -> Planted {
        Planted(
            FAULTS
                .into_iter()
                .chain([REDESIGN, NO_ORDER_BUTTON])
                .filter(|fault| names.iter().any(|name| name == fault))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}
