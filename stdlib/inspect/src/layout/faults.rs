//! From suspects to faults: one for each cause.

use rustc_hash::FxHashMap;
use truetap_driver::Layout;
use truetap_types::{Finding, FindingKind};

use super::Suspect;

/// Of many suspects with one cause, so many are held against the pixels.
const MOST_EXAMINED: usize = 12;

#[derive(Debug, Clone)]
pub struct Fault {
    pub finding: Finding,
    /// The same at every width.
    pub cause: u64,
}

/// The suspects of each cause, in the order of their first.
pub fn alike(suspects: Vec<Suspect>) -> Vec<Vec<Suspect>> {
    let (mut groups, mut places) = (Vec::<Vec<Suspect>>::new(), FxHashMap::default());
    for suspect in suspects {
        let place = *places.entry(suspect.cause).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        if groups[place].len() < MOST_EXAMINED && groups[place].iter().all(|it| it.parts != suspect.parts) {
            groups[place].push(suspect);
        }
    }
    groups
}

fn is_about_place(kind: FindingKind) -> bool {
    use FindingKind::*;
    matches!(kind, BrokenImage | Overlap | Clipped | ViewportOverflow | Protrusion | Misaligned)
}

/// One fault for each group of confirmed suspects, but for those that an earlier fault explains.
pub fn distinct(layout: &Layout, confirmed: Vec<Vec<Suspect>>) -> Vec<Fault> {
    let (mut faults, mut told) = (Vec::new(), Vec::<Suspect>::new());
    let holds = |outer: usize, inner: usize| layout.lineage(inner).any(|at| at == outer);
    for mut group in confirmed {
        group.retain(|suspect| {
            let explains = |earlier: &Suspect| {
                let are_related = |&one: &usize| earlier.parts.iter().any(|&it| holds(it, one) || holds(one, it));
                let is_same_place = earlier.parts == suspect.parts || earlier.rect.distance(&suspect.rect) < 24.0;
                let is_consequence = is_about_place(earlier.kind) && is_about_place(suspect.kind);
                let is_tangled = earlier.kind == FindingKind::Overlap && suspect.kind == FindingKind::LowContrast;
                (earlier.kind == FindingKind::Blank && earlier.parts.is_empty())
                    || ((is_consequence || is_tangled) && is_same_place && suspect.parts.iter().any(are_related))
            };
            !told.iter().any(explains)
        });
        let Some(first) = group.first() else { continue };
        let others = if group.len() > 1 { ", and there are more like it" } else { "" };
        let finding = Finding { rect: Some(first.rect), ..Finding::new(first.kind, first.message.clone() + others) };
        faults.push(Fault { finding, cause: first.cause });
        told.extend(group);
    }
    faults
}
