//! What may be a fault, going by geometry alone.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use truetap_driver::Rect;
use truetap_types::FindingKind;

use super::proof::Proof;
use crate::Photo;
use crate::drawing::Drawing;

/// Parts that are alike this far up were made by the same rule.
const PATTERN_DEPTH: usize = 3;

#[derive(Debug, Clone)]
pub struct Suspect {
    pub kind: FindingKind,
    pub message: String,
    pub rect: Rect,
    /// The parts at fault, as indexes of the layout's.
    pub parts: Vec<usize>,
    /// The same for suspects with one cause, at every width.
    pub cause: u64,
    /// The same for this very suspect, for as long as the pixels would say the same of it.
    pub identity: u64,
    proofs: Vec<Proof>,
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Suspect {
    pub(super) fn new(drawing: &Drawing, kind: FindingKind, parts: &[usize], rect: Rect, message: String) -> Suspect {
        let pattern_of = |&index: &usize| {
            let lineage = drawing.layout.lineage(index).take(PATTERN_DEPTH).map(|at| &drawing.parts[at]);
            hash_of(lineage.map(|part| (&part.kind, part.classes.split(' ').next())).collect::<Vec<_>>())
        };
        let cause = hash_of((kind, parts.iter().map(pattern_of).fold(0, u64::wrapping_add)));
        let identity = hash_of((kind, parts.iter().map(|&index| drawing.parts[index].id).collect::<Vec<_>>()));
        Suspect { kind, message, rect, parts: parts.to_vec(), cause, identity, proofs: Vec::new() }
    }

    /// For a kind whose cause is not in how its parts are built.
    pub(super) fn caused_by(self, cause: impl Hash) -> Suspect {
        Suspect { cause: hash_of((self.kind, cause)), ..self }
    }

    pub(super) fn proved_by(mut self, proof: Proof) -> Suspect {
        self.identity = hash_of((self.identity, proof.magnitude()));
        self.proofs.push(proof);
        self
    }

    /// What a photo must show to confirm it; nothing if it needs no confirming.
    pub fn place(&self) -> Option<Rect> {
        self.proofs.iter().map(Proof::place).reduce(|all, place| all.union(&place))
    }

    pub fn is_confirmed_by(&self, photo: &Photo) -> bool {
        self.proofs.iter().all(|proof| proof.holds_in(photo))
    }
}
