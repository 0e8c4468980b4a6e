//! Which of a recording's steps the case has come to, although its script may have changed since.

#[derive(Debug, Default)]
pub(crate) struct Progress {
    pub step: usize,
    /// That step has touched the page.
    pub has_acted: bool,
    /// The steps that have been known by their titles.
    pub taken: Vec<usize>,
}

impl Progress {
    /// A step that the recording doesn't have is taken for its next one, reworded.
    pub fn advance(&mut self, recorded: &[String], title: &str) {
        (self.step, self.has_acted) = (self.step + 1, false);
        if let Some(skipped) = recorded.iter().skip(self.taken.last().copied().unwrap_or(0)).position(|it| it == title)
        {
            self.step = self.taken.last().unwrap_or(&0) + skipped + 1;
            self.taken.push(self.step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_found_among_added_dropped_and_reworded_ones() {
        let recorded = ["open", "next", "next", "pay"].map(String::from);
        for (titles, expected) in [
            (&["open", "next", "next", "pay"][..], &[1, 2, 3, 4][..]),
            (&["open", "hover", "hover", "next", "next"], &[1, 2, 3, 2, 3]),
            (&["open", "pay"], &[1, 4]),
            (&["open", "next", "next", "pay now"], &[1, 2, 3, 4]),
        ] {
            let mut progress = Progress::default();
            let reached = titles.iter().map(|title| {
                progress.advance(&recorded, title);
                progress.step
            });
            assert_eq!(reached.collect::<Vec<_>>(), expected, "{titles:?}");
        }
    }
}
