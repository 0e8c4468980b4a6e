//! `changes` and `similarity`: two captures compared, with no verdict.

use serde_json::{Value, json};
use truetap_evidence::HistogramMeasures;
use truetap_inspect::View;
use truetap_inspect::changes::{Inventory, changes};
use truetap_types::{DiffMode, Difference};
use truetap_vision::{Histogram, Picture, Similarity};

use crate::Tester;
use crate::failures::{Outcome, listed};

pub(crate) fn measures(Similarity { correlation, chi_square, intersection }: Similarity) -> HistogramMeasures {
    HistogramMeasures { correlation, chi_square, intersection }
}

pub(crate) fn measures_between(one: &Picture, other: &Picture) -> HistogramMeasures {
    measures(Histogram::of(one).similarity(&Histogram::of(other)))
}

impl Tester {
    pub(crate) fn changes(&mut self, [first, second]: [usize; 2]) -> Outcome<Value> {
        let things = |View { photo, layout }: &View| Inventory::of(layout, photo.rect, Some(photo), &[]);
        let (first, second) = (self.captured(first)?, self.captured(second)?);
        let on_screen = |it: Difference| {
            let corner = if it.after.is_some() { second.photo.rect } else { first.photo.rect };
            Difference { rect: it.rect.shifted(corner.x, corner.y), ..it }
        };
        let changes: Vec<_> =
            changes(&things(&first), &things(&second), DiffMode::Pixels).into_iter().map(on_screen).collect();
        self.step().message = Some(format!("differences: {}{}", changes.len(), listed(&changes)));
        Ok(json!(changes))
    }

    pub(crate) fn similarity(&mut self, [first, second]: [usize; 2]) -> Outcome<Value> {
        let measures =
            json!(measures_between(&self.captured(first)?.photo.picture, &self.captured(second)?.photo.picture));
        self.step().message = Some(measures.to_string());
        Ok(measures)
    }
}
