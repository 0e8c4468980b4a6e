//! What each trait counts for.

/// One way in which two elements agree or disagree, to a degree from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    SameLabel,
    SimilarLabel,
    OtherLabel,
    LabelOnOneOnly,
    SameAddress,
    SimilarAddress,
    OtherAddress,
    RareClass,
    RareWordInMarkup,
    SameKind,
    SameFamily,
    SamePath,
    Near,
    Far,
    SameSize,
    SameNeighbours,
    BesideOldLabel,
    SameId,
    SameName,
    SoleLabel,
    SameRow,
    SameSlot,
    SameLook,
    OtherLabelAndId,
}

/// Each trait in order, with its weight and what is said of it. Those down to `BesideOldLabel` are fitted to real
/// redesigns. The rest need what only memory knows, or matter only where a label has changed, and are set by the tests.
const TABLE: [(Trait, f64, &str); Trait::COUNT] = [
    (Trait::SameLabel, 1.3, "the same label"),
    (Trait::SimilarLabel, 1.7, "a similar label"),
    (Trait::OtherLabel, -2.4, "another label"),
    (Trait::LabelOnOneOnly, -0.9, "a label gained or lost"),
    (Trait::SameAddress, 0.9, "the same address"),
    (Trait::SimilarAddress, 0.8, "a similar address"),
    (Trait::OtherAddress, -1.3, "another address"),
    (Trait::RareClass, 1.0, "a class that few others have"),
    (Trait::RareWordInMarkup, 1.0, "a telling word in its id, name or classes"),
    (Trait::SameKind, 1.1, "the same kind of element"),
    (Trait::SameFamily, 2.0, "the same use"),
    (Trait::SamePath, 2.5, "the same place in the tree"),
    (Trait::Near, 1.7, "about the same place on the page"),
    (Trait::Far, -3.4, "a distant place on the page"),
    (Trait::SameSize, 0.6, "about the same size"),
    (Trait::SameNeighbours, 1.3, "the same words around it"),
    (Trait::BesideOldLabel, -1.1, "the old label beside it"),
    (Trait::SameId, 3.0, "the same id"),
    (Trait::SameName, 1.5, "the same name in its form"),
    (Trait::SoleLabel, 3.0, "a label that nothing else had, or has"),
    (Trait::SameRow, 1.5, "the same row"),
    (Trait::SameSlot, 2.5, "the same controls before and after it"),
    (Trait::SameLook, 0.3, "the same styling"),
    (Trait::OtherLabelAndId, -6.0, "both another label and another id or address"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    pub of_traits: [f64; Trait::COUNT],
    /// The least score that is accepted.
    pub floor: f64,
    /// By how much it must beat the next.
    pub margin: f64,
}

impl Default for Weights {
    fn default() -> Weights {
        Weights { of_traits: TABLE.map(|(_, weight, _)| weight), floor: 5.9, margin: 0.7 }
    }
}

impl Trait {
    pub const COUNT: usize = Trait::OtherLabelAndId as usize + 1;
    /// How many of them, from the first, are fitted to data.
    pub const FITTED: usize = Trait::BesideOldLabel as usize + 1;

    pub fn all() -> impl Iterator<Item = Trait> {
        TABLE.into_iter().map(|(it, ..)| it)
    }

    pub fn words(self) -> &'static str {
        TABLE[self as usize].2
    }

    /// Whether it is of the element itself. One that slides into another's place takes the rest over.
    pub(crate) fn is_own(self) -> bool {
        use Trait::*;
        !matches!(
            self,
            SamePath
                | Near
                | Far
                | SameSize
                | SameNeighbours
                | BesideOldLabel
                | SoleLabel
                | SameRow
                | SameSlot
                | SameLook
        )
    }
}

#[test]
fn the_table_is_in_the_order_of_the_traits() {
    assert!(Trait::all().enumerate().all(|(place, it)| it as usize == place));
}
