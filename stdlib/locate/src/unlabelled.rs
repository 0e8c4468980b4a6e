//! Fields that have no label, and answer to the text before, above or beside them.

use truetap_driver::{Child, Element, ElementId, LabelSource, Rect, Role, State};

use crate::fit::Wanted;
use crate::scene::{Need, Scene};
use crate::text::fold;

const FURTHEST_ABOVE: f64 = 80.0;
/// So close that nothing can lie between, whatever the order of the markup.
const RIGHT_ABOVE: f64 = 16.0;
const MOST_MEASURED: usize = 200;

/// A run of text with the element that holds it, or a field.
enum Piece<'a> {
    Text(&'a Element, &'a str),
    Field(&'a Element),
}

fn is_unlabelled(element: &Element) -> bool {
    element.role.is_field()
        && !element.labels.iter().any(|label| matches!(label.source, LabelSource::Name | LabelSource::Caption))
}

impl<'a> Scene<'a> {
    /// `captions` are the plain texts that are the words.
    pub(crate) fn fields_beside(&self, wanted: &Wanted, captions: &[&'a Element]) -> Result<Vec<&'a Element>, Need> {
        let loose: Vec<&Element> =
            self.elements.iter().copied().filter(|it| is_unlabelled(it) && self.is_present(it)).collect();
        if loose.is_empty() {
            return Ok(Vec::new());
        }
        let mut pieces = Vec::new();
        self.gather_pieces(self.elements[0], &mut pieces);
        let is_caption = |piece: Option<&Piece<'a>>| match piece {
            Some(Piece::Text(holder, run)) if self.control_around(holder).is_none_or(|it| it.role == Role::Link) => {
                let by_run = wanted.fit(&fold(run), true).is_some_and(|fit| fit.is_whole());
                (by_run || captions.iter().any(|it| self.screen.is_inside(holder.id, it.id))).then_some(holder.id)
            }
            _ => None,
        };
        let mut pairs: Vec<(ElementId, &Element, bool)> = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let Piece::Field(field) = piece else { continue };
            if !is_unlabelled(field) {
                continue;
            }
            let (before, after) = (index.checked_sub(1).and_then(|index| pieces.get(index)), pieces.get(index + 1));
            // A checkbox's words come after it, unless nothing does on its line or in its row.
            let follows = |holder: &Element| {
                self.closeness(field, holder) >= before.map_or(0, |it| self.closeness(field, it.element()))
            };
            let reads_on =
                field.is(State::CHECKABLE) && matches!(after, Some(Piece::Text(holder, _)) if follows(holder));
            pairs.extend(is_caption(if reads_on { after } else { before }).map(|caption| (caption, *field, true)));
        }
        if pairs.is_empty() && loose.len() * captions.len() <= MOST_MEASURED {
            let typed_into = loose.iter().filter(|field| !field.is(State::CHECKABLE));
            pairs.extend(typed_into.flat_map(|field| captions.iter().map(|caption| (caption.id, *field, false))));
        }
        pairs.truncate(MOST_MEASURED);
        self.require_measures(pairs.iter().flat_map(|(caption, field, _)| [*caption, field.id]))?;
        let confirmed = pairs.into_iter().filter(|(caption, field, adjacent)| {
            let boxes = self.measure(*caption).zip(self.measure(field.id));
            boxes.is_some_and(|(caption, field)| lies_as_caption(caption.ink, field.rect, *adjacent))
        });
        let in_column =
            loose.iter().copied().filter(|field| self.column_heading(field).is_some_and(|text| wanted.is(&fold(text))));
        Ok(confirmed.map(|(_, field, _)| field).chain(in_column).collect())
    }

    /// How deep the innermost element around both lies.
    fn closeness(&self, a: &Element, b: &Element) -> usize {
        self.screen.lineage(a.id).skip_while(|at| !self.screen.is_inside(b.id, at.id)).count()
    }

    fn gather_pieces(&self, element: &'a Element, pieces: &mut Vec<Piece<'a>>) {
        if element.role.is_field() {
            return pieces.extend(self.is_present(element).then_some(Piece::Field(element)));
        }
        if element.role == Role::Frame {
            return self.screen.children(element).for_each(|document| self.gather_pieces(document, pieces));
        }
        for child in &element.children {
            match child {
                // A star or a currency sign may stand between a caption and its field.
                Child::Text(run) if run.contains(char::is_alphanumeric) => pieces.push(Piece::Text(element, run)),
                Child::Text(_) => {}
                Child::Element(id) => {
                    self.screen.get(*id).into_iter().for_each(|child| self.gather_pieces(child, pieces))
                }
            }
        }
    }

    fn column_heading(&self, field: &Element) -> Option<&str> {
        let cell = self.screen.lineage(field.id).find(|at| at.role == Role::Cell)?;
        let row = self.screen.parent(cell.id)?;
        let table = self.screen.lineage(row.id).find(|at| at.role == Role::Table)?;
        let first = self.screen.subtree(table.id).find(|at| at.role == Role::Row).filter(|first| first.id != row.id)?;
        let column = row
            .child_ids()
            .position(|id| id == cell.id)
            .filter(|_| first.child_ids().count() == row.child_ids().count())?;
        let has_fields = self.screen.subtree(first.id).any(|at| at.is(State::EDITABLE));
        self.text(first.child_ids().nth(column).filter(|_| !has_fields)?)
    }
}

impl<'a> Piece<'a> {
    fn element(&self) -> &'a Element {
        match self {
            Piece::Text(element, _) | Piece::Field(element) => element,
        }
    }
}

fn lies_as_caption(caption: Rect, field: Rect, adjacent: bool) -> bool {
    let above = caption.centre().y < field.y && caption.gap_x(&field) < 0.0;
    match adjacent {
        true => caption.gap_y(&field) < 0.0 || (above && caption.gap_y(&field) <= FURTHEST_ABOVE),
        false => above && caption.gap_y(&field) <= RIGHT_ABOVE && (caption.x - field.x).abs() <= RIGHT_ABOVE,
    }
}
