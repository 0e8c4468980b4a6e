//! Fields that have no label, and answer to the text around, before or above them.

use truetap_driver::{Child, Element, ElementId, LabelSource, Rect, Role, State};

use crate::fit::{Fit, Wanted};
use crate::purpose::{Purpose, is_radio_group};
use crate::rows::{is_page, only};
use crate::scene::{Need, Scene};
use crate::text::fold;

const FURTHEST_ABOVE: f64 = 80.0;
/// So close that nothing can lie between, whatever the order of the markup.
const RIGHT_ABOVE: f64 = 12.0;
const MOST_PAIRS: usize = 200;
/// A caption, a hint and the field's own line.
const MOST_LINES_IN_WRAPPER: usize = 3;

/// A run of text with the element that holds it, or a field.
enum Piece<'a> {
    Text(&'a Element, &'a str),
    Field(&'a Element),
}

/// A caption, and the field that it may be the caption of.
type Pair<'a> = (ElementId, &'a Element);

fn is_unlabelled(element: &Element) -> bool {
    let is_named = element.labels.iter().any(|label| matches!(label.source, LabelSource::Name | LabelSource::Caption));
    // A file field's label is usually its `Browse` button.
    element.role == Role::File || (element.role.is_field() && !is_named)
}

fn lies_beside_or_above(caption: Rect, field: Rect) -> bool {
    caption.gap_y(&field) < 0.0 || (lies_above(caption, field) && caption.gap_y(&field) <= FURTHEST_ABOVE)
}

fn lies_right_above(caption: Rect, field: Rect) -> bool {
    lies_above(caption, field) && caption.gap_y(&field) <= RIGHT_ABOVE && (caption.x - field.x).abs() <= RIGHT_ABOVE
}

fn lies_above(caption: Rect, field: Rect) -> bool {
    caption.centre().y < field.y && caption.gap_x(&field) < 0.0
}

impl<'a> Scene<'a> {
    /// Whether it is text that belongs to no control. The label of a field that isn't drawn is such text.
    pub(crate) fn is_loose_text(&self, element: &Element) -> bool {
        let is_idle_label = |control: &Element| control.captions.is_some_and(|field| self.screen.get(field).is_none());
        self.control_around(element).is_none_or(is_idle_label)
    }

    /// `captions` are the loose texts that are the words.
    pub(crate) fn fields_beside(
        &self,
        wanted: &Wanted,
        captions: &[&'a Element],
        purpose: Purpose,
    ) -> Result<Vec<&'a Element>, Need> {
        let (mut fields, mut claimed, mut free) = (Vec::new(), Vec::new(), Vec::new());
        for &caption in captions.iter().take(MOST_PAIRS) {
            let mut own = self.fields_in_column(caption);
            own.extend(self.field_wrapped_with(caption, purpose).filter(|_| own.is_empty()));
            if own.is_empty() { &mut free } else { &mut claimed }.push(caption.id);
            fields.extend(own);
        }
        let mut neighbours = self.pairs_in_reading_order(wanted, &free);
        neighbours.retain(|(caption, _)| !claimed.iter().any(|it| self.screen.is_inside(*caption, *it)));
        fields.extend(self.confirm(neighbours, lies_beside_or_above)?);
        if fields.is_empty() {
            let typed_into = self.elements.iter().filter(|it| self.is_loose_field(it) && !it.is(State::CHECKABLE));
            let pairs = typed_into.flat_map(|field| free.iter().map(|caption| (*caption, *field)));
            fields = self.confirm(pairs.take(MOST_PAIRS).collect(), lies_right_above)?;
        }
        Ok(fields)
    }

    fn is_loose_field(&self, element: &Element) -> bool {
        is_unlabelled(element) && self.is_present(element)
    }

    fn fields_in_column(&self, heading: &Element) -> Vec<&'a Element> {
        let field_in = |cell: &Element| only(self.screen.subtree(cell.id).filter(|at| self.is_loose_field(at)));
        self.cells_under(heading).into_iter().filter_map(field_in).collect()
    }

    /// The one field, or group of radio buttons, in a wrapper that begins with the caption: a form's usual item.
    fn field_wrapped_with(&self, caption: &'a Element, purpose: Purpose) -> Option<&'a Element> {
        let is_field = |at: &&Element| at.role.is_field() && self.is_present(at);
        let is_opener = |at: &&Element| {
            purpose == Purpose::Choose && at.invites_tap() && at.is_seen() && !self.screen.is_inside(caption.id, at.id)
        };
        let mut around = self.screen.lineage(caption.id).take_while(|at| self.text(at.id).is_some() && !is_page(at));
        let wrapper = around.find(|it| self.screen.subtree(it.id).any(|at| is_field(&at) || is_opener(&at)))?;
        let first_text = self.screen.subtree(wrapper.id).find(|at| at.has_own_text() && at.kind != "select")?;
        if !self.screen.is_inside(first_text.id, caption.id) {
            return None;
        }
        let inside = || self.screen.subtree(wrapper.id);
        if inside().filter(is_field).count() > 1 {
            return is_radio_group(self.screen, wrapper).then_some(wrapper);
        }
        let field = match inside().find(is_field) {
            Some(field) => Some(field).filter(|field| is_unlabelled(field))?,
            None => only(inside().filter(is_opener))?,
        };
        let is_label = self.screen.lineage(first_text.id).take(2).any(|at| at.kind == "label");
        let is_nameless = field.labels.is_empty() || field.role == Role::File;
        let is_compact = self.screen.lines_in(wrapper.id).len() <= MOST_LINES_IN_WRAPPER;
        (is_label || (is_nameless && is_compact && wrapper.id != caption.id)).then_some(field)
    }

    /// Each unlabelled field whose neighbouring text is the words.
    fn pairs_in_reading_order(&self, wanted: &Wanted, captions: &[ElementId]) -> Vec<Pair<'a>> {
        let mut pieces = Vec::new();
        self.screen.root().into_iter().for_each(|root| self.gather_pieces(root, &mut pieces));
        let pairs = (0..pieces.len()).filter_map(|index| {
            let mut around = pieces[index.saturating_sub(1)..].iter().take(3);
            let &Piece::Field(field) = &pieces[index] else { return None };
            if !is_unlabelled(field) || !around.any(|piece| self.says(piece, wanted, captions)) {
                return None;
            }
            let words_follow = field.is(State::CHECKABLE) && self.words_follow(&pieces, index);
            let beside = pieces.get(if words_follow { index + 1 } else { index.checked_sub(1)? })?;
            self.says(beside, wanted, captions).then_some((beside.element().id, field))
        });
        pairs.take(MOST_PAIRS).collect()
    }

    /// Whether a piece is the words, or part of a caption that is, and is free to name a field.
    fn says(&self, piece: &Piece, wanted: &Wanted, captions: &[ElementId]) -> bool {
        let &Piece::Text(holder, run) = piece else { return false };
        let may_be_here = self.folded_text(holder.id).is_none_or(|text| wanted.may_be_in(text));
        let is_the_words = (may_be_here && wanted.fit(&fold(run), true).is_some_and(Fit::is_whole))
            || captions.iter().any(|caption| self.screen.is_inside(holder.id, *caption));
        let is_in_link = || self.control_around(holder).is_some_and(|it| it.role == Role::Link);
        is_the_words && (self.is_loose_text(holder) || is_in_link())
    }

    /// A checkbox's words come after it, unless those before it are closer, or its line ends with a checkbox.
    fn words_follow(&self, pieces: &[Piece<'a>], index: usize) -> bool {
        let field = pieces[index].element();
        let closeness = |piece: &Piece| self.closeness(field, piece.element());
        let Some(after @ Piece::Text(..)) = pieces.get(index + 1) else { return false };
        let (ahead, behind) = (closeness(after), pieces[..index].last().map_or(0, closeness));
        let rest_of_line = pieces[index + 1..].iter().take(MOST_PAIRS).take_while(|piece| closeness(piece) >= ahead);
        let ends_with_checkbox = || rest_of_line.last().is_some_and(|last| last.element().is(State::CHECKABLE));
        ahead > behind || (ahead == behind && !ends_with_checkbox())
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
                Child::Element(id) => self.screen.get(*id).into_iter().for_each(|it| self.gather_pieces(it, pieces)),
            }
        }
    }

    /// The fields of those pairs that are laid out as a caption and its field.
    fn confirm(&self, pairs: Vec<Pair<'a>>, lie_right: fn(Rect, Rect) -> bool) -> Result<Vec<&'a Element>, Need> {
        self.require_measures(pairs.iter().flat_map(|(caption, field)| [*caption, field.id]))?;
        let confirmed = pairs.into_iter().filter(|(caption, field)| {
            let boxes = self.measure(*caption).zip(self.measure(field.id));
            boxes.is_some_and(|(caption, field)| lie_right(caption.ink, field.rect))
        });
        Ok(confirmed.map(|(_, field)| field).collect())
    }
}

impl<'a> Piece<'a> {
    fn element(&self) -> &'a Element {
        match self {
            Piece::Text(element, _) | Piece::Field(element) => element,
        }
    }
}
