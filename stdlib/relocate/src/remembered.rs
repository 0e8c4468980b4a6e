//! What is kept of one use of a target.

use serde::{Deserialize, Serialize};
use truetap_types::Fingerprint;

use crate::profile::words;

/// Which use of a target is meant. It holds no line, so that it outlives edits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct Key {
    /// The address's path, with `*` for each id in it.
    pub page: String,
    /// As a script would write it.
    pub target: String,
    /// How often the case had used that target on that page before.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub after_uses: usize,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Remembered {
    #[serde(flatten)]
    pub key: Key,
    /// The script builds the target as it runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_computed: bool,
    /// The model that found it, if the target's words alone don't.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub model: String,
    /// A thumbnail, where a model found something that has no label.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub picture: String,
    /// Where a model chose among data, the words of all that it chose from. "The cheapest" depends on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chosen_from: Vec<String>,
    /// How many others had its label, outside other rows. It is not known for an element from elsewhere than memory.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namesakes: Option<usize>,
    /// The labels and `#ids` of what else stood beside it, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<String>,
    pub element: Fingerprint,
    /// Those of them that could most easily be taken for it.
    #[serde(default, rename = "rival", skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Fingerprint>,
}

pub(crate) fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Counts, prices and dates change while the page stays the same.
pub(crate) fn steady(label: &str) -> String {
    let unnumbered =
        |word: &String| if word.contains(|it: char| it.is_ascii_digit()) { "0".to_owned() } else { word.clone() };
    let mut steady: Vec<_> = words(label).iter().map(unnumbered).collect();
    steady.dedup();
    steady.join(" ")
}

impl Remembered {
    /// What an element is listed as in `beside`.
    pub fn marks_of(element: &Fingerprint) -> impl Iterator<Item = String> {
        let ids =
            [&element.test_id, &element.id].into_iter().filter(|id| !id.ends_with(|it: char| it.is_ascii_digit()));
        let ids = ids.filter(|id| !id.is_empty()).map(|id| format!("#{id}"));
        Some(steady(&element.label)).filter(|label| !label.is_empty()).into_iter().chain(ids)
    }

    /// Whether both are of the element with one name, wherever it stands.
    pub(crate) fn is_named_as(&self, other: &Remembered) -> bool {
        let name = |it: &Fingerprint| (it.role.clone(), Remembered::marks_of(it).collect::<Vec<_>>());
        name(&self.element) == name(&other.element)
    }

    /// Whether the other says nothing new of the element itself.
    pub fn is_as(&self, other: &Remembered) -> bool {
        let (one, two) = (&self.element, &other.element);
        self.is_named_as(other)
            && (self.model.is_empty(), &self.picture, &self.chosen_from)
                == (other.model.is_empty(), &other.picture, &other.chosen_from)
            && (&one.kind, &one.name, &one.classes, &one.path) == (&two.kind, &two.name, &two.classes, &two.path)
            && one.row.first() == two.row.first()
            && steady(one.address.split('?').next().unwrap_or_default())
                == steady(two.address.split('?').next().unwrap_or_default())
    }
}
