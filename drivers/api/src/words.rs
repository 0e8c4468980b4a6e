//! Reading a screen as a person does: in lines that run through inline elements and stop at blocks.

use crate::{Child, Element, ElementId, Screen, State};

/// Text that a phrase may run through.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// The innermost block around it.
    pub block: ElementId,
    /// With single spaces.
    pub text: String,
}

impl Screen {
    /// Every line of the screen, in document order.
    pub fn lines(&self) -> Vec<Line> {
        self.root().map(|root| self.lines_in(root.id)).unwrap_or_default()
    }

    pub fn lines_in(&self, id: ElementId) -> Vec<Line> {
        let mut lines = Vec::new();
        if let Some(element) = self.get(id) {
            self.read(element, true, &mut lines);
        }
        lines
    }

    /// All the text that an element shows, with a space between its lines.
    pub fn text_in(&self, id: ElementId) -> String {
        self.lines_in(id).into_iter().map(|line| line.text).collect::<Vec<_>>().join(" ")
    }

    /// The innermost block that holds an element, which may be the element itself.
    pub fn block_of(&self, id: ElementId) -> Option<ElementId> {
        self.lineage(id).find(|element| element.is(State::BLOCK)).map(|element| element.id)
    }

    /// Whether an element is a field, or part of what an editor holds.
    pub fn is_in_field(&self, id: ElementId) -> bool {
        self.lineage(id).any(|element| element.is(State::EDITABLE))
    }

    /// Appends a block's lines, and with `nested` those of the blocks in it.
    pub(crate) fn read(&self, block: &Element, nested: bool, lines: &mut Vec<Line>) {
        let mut text = String::new();
        self.gather(block, block.id, nested, &mut text, lines);
        end_line(block.id, &mut text, lines);
    }

    fn gather(&self, element: &Element, block: ElementId, nested: bool, text: &mut String, lines: &mut Vec<Line>) {
        let document = self.document_in(element).map(Child::Element);
        for child in element.children.iter().chain(&document) {
            match child {
                Child::Text(run) => text.push_str(run),
                Child::Element(id) => match self.get(*id) {
                    Some(inner) if inner.is(State::BLOCK) => {
                        end_line(block, text, lines);
                        if nested {
                            self.read(inner, true, lines);
                        }
                    }
                    Some(inner) => self.gather(inner, block, nested, text, lines),
                    None => {}
                },
            }
        }
    }
}

fn end_line(block: ElementId, text: &mut String, lines: &mut Vec<Line>) {
    if !text.trim().is_empty() {
        lines.push(Line { block, text: text.split_whitespace().collect::<Vec<_>>().join(" ") });
    }
    text.clear();
}

#[cfg(test)]
mod tests {
    use crate::fake::{block, inline, screen};
    use crate::{Change, Child, Line, Role};

    fn texts(lines: &[Line]) -> Vec<&str> {
        lines.iter().map(|line| line.text.as_str()).collect()
    }

    #[test]
    fn a_line_runs_through_inline_elements_and_stops_at_blocks() {
        let (screen, _) = screen([block(Role::Generic)
            .text("Sent  to ")
            .child(inline(Role::Generic).text("North"))
            .text("field")
            .child(block(Role::Generic).text("by van"))
            .text("today")]);
        assert_eq!(texts(&screen.lines()), ["Sent to Northfield", "by van", "today"]);
    }

    #[test]
    fn a_change_reports_only_the_lines_of_the_blocks_that_it_touches() {
        let (mut screen, _) = screen([
            block(Role::Heading).text("Basket"),
            block(Role::Generic).child(inline(Role::Generic).id("count").text("2")).text(" items"),
        ]);
        let mut count = screen.elements().find(|element| element.native_id.is_some()).unwrap().clone();
        count.children = vec![Child::Text("3".into())];

        let replaced = screen.apply(&Change { elements: vec![count], ..Change::default() });
        assert_eq!((texts(&replaced.lines_before), texts(&replaced.lines_after)), (vec!["2 items"], vec!["3 items"]));
    }
}
