//! Columns, and rows that are more than one element.

use truetap_driver::{Element, ElementId, Role, State};

use crate::kinship::MOST_PLACED;
use crate::scene::{Need, Scene};

impl<'a> Scene<'a> {
    fn around_with_role(&self, element: ElementId, role: Role) -> Option<&'a Element> {
        self.screen.lineage(element).find(|at| at.role == role)
    }

    pub(crate) fn is_header_row(&self, row: &'a Element) -> bool {
        let is_in_head = self.screen.parent(row.id).is_some_and(|it| it.kind == "thead");
        let is_header_cell = |cell: &Element| cell.kind == "th" || cell.classes.to_lowercase().contains("header");
        row.role == Role::Row && (is_in_head || self.screen.children(row).all(is_header_cell))
    }

    /// The cells under a text in a table's first row.
    pub(crate) fn cells_under(&self, heading: &Element) -> Vec<&'a Element> {
        let column = || {
            let cell = self.around_with_role(heading.id, Role::Cell)?;
            let (head, table) = (self.screen.parent(cell.id)?, self.around_with_role(cell.id, Role::Table)?);
            let mut rows = self.rows_from(table);
            let is_head = rows.next()?.id == head.id && !self.screen.subtree(head.id).any(|at| at.is(State::EDITABLE));
            let index = head.child_ids().position(|id| id == cell.id).filter(|_| is_head)?;
            // A row with spanning cells has no sure columns. A head may end in a spare cell, over the scroll bar.
            let ends_blank = self.screen.children(head).next_back().is_some_and(|last| last.children.is_empty());
            let columns = head.child_ids().count();
            let is_whole =
                |row: &&Element| (columns - usize::from(ends_blank)..=columns).contains(&row.child_ids().count());
            Some(rows.filter(is_whole).filter_map(|row| self.screen.children(row).nth(index)).collect())
        };
        column().unwrap_or_default()
    }

    /// A table's rows. A head that stays put while the body scrolls is often a table of its own, wrapped beside it.
    fn rows_from(&self, table: &'a Element) -> impl Iterator<Item = &'a Element> + use<'a> {
        let screen = self.screen;
        let rows_in = move |part: &'a Element| screen.subtree(part.id).filter(|at| at.role == Role::Row);
        let is_only_head = rows_in(table).nth(1).is_none();
        let body = screen.parent(table.id).filter(|_| is_only_head).and_then(|it| self.siblings_after(it).next());
        rows_in(table).chain(body.into_iter().flat_map(rows_in))
    }

    /// The things level with the anchor's cell, if its row goes on in other elements: under a cell that spans rows,
    /// or in the other panes of a grid with pinned columns.
    pub(crate) fn in_split_row_of(
        &self,
        anchor: ElementId,
        things: &[ElementId],
    ) -> Result<Option<Vec<ElementId>>, Need> {
        let cell = self.around_with_role(anchor, Role::Cell);
        let row = self.around_with_role(anchor, Role::Row);
        let table = self.around_with_role(anchor, Role::Table);
        let (Some(cell), Some(row), Some(table)) = (cell, row, table) else { return Ok(None) };
        let may_span = self.siblings_after(row).next().is_some_and(|next| {
            next.role == Role::Row && (1..row.child_ids().count()).contains(&next.child_ids().count())
        });
        let may_be_pinned = row.kind != "tr" && !things.iter().any(|it| self.screen.is_inside(*it, row.id));
        if !(may_span || may_be_pinned) || things.len() > MOST_PLACED {
            return Ok(None);
        }
        let is_in_table = |id: &ElementId| self.around_with_role(*id, Role::Table).is_some_and(|it| it.id == table.id);
        let mut level: Vec<ElementId> = things.iter().copied().filter(is_in_table).collect();
        self.require_measures(level.iter().copied().chain([cell.id]))?;
        let Some(line) = self.measure(cell.id).map(|measure| measure.rect) else { return Ok(None) };
        level.retain(|id| self.measure(*id).is_some_and(|it| (line.y..line.bottom()).contains(&it.rect.centre().y)));
        let leaves_row = level.iter().any(|id| !self.screen.is_inside(*id, row.id));
        Ok(leaves_row.then_some(level))
    }
}
