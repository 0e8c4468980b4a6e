//! `assert_consistent`.

use std::sync::Arc;

use truetap_driver::{Form, Layout};
use truetap_evidence::Failure;
use truetap_inspect::consistency::{Card, Disagreement, Showing};
use truetap_inspect::painted::with_lines;
use truetap_inspect::{Photo, View};
use truetap_types::{Finding, FindingKind};

use super::judge::{Held, refuted};
use crate::Tester;
use crate::album::Album;
use crate::failures::Outcome;
use crate::sight::{Extent, opaque_parts};

impl Tester {
    /// A layout with the words that one of its pictures shows.
    async fn with_words_of(&mut self, layout: &Layout, picture: usize, photo: &Photo) -> Outcome<Layout> {
        let lines = self.read_photo(&photo.crop(layout.parts[picture].rect)).await?;
        let items = lines.into_iter().filter(|line| !line.is_in_tree(layout)).flat_map(|line| line.items);
        Ok(with_lines(layout, picture, &items.collect::<Vec<_>>(), photo))
    }

    /// Pixels are read only for what the tree lacks.
    async fn card_in(&mut self, mut view: View) -> Outcome<Card> {
        let card = Card::of(&view);
        if card.has_title_and_price() {
            return Ok(card);
        }
        let pictures = opaque_parts(&view.layout).filter(|(index, _)| view.layout.parts[*index].form == Form::Picture);
        let pictures: Vec<usize> =
            pictures.filter(|(_, rect)| view.photo.rect.intersection(rect).is_some()).map(|it| it.0).collect();
        // From the last, so that the places of the others hold.
        for picture in pictures.into_iter().rev() {
            view.layout = Arc::new(self.with_words_of(&view.layout, picture, &view.photo).await?);
        }
        Ok(card.completed_by(Card::of(&view)))
    }

    async fn disagreements(&mut self, card: &Card, layout: &Layout, album: &mut Album) -> Outcome<Vec<Disagreement>> {
        let showing = Showing::of(card, layout);
        Ok(match showing.place() {
            Some(place) => showing.disagreements(Some(album.photo_with(place, self).await?)),
            None => showing.disagreements(None),
        })
    }

    /// As `disagreements`, with the words in the screen's pictures; nothing if they have none.
    async fn disagreements_by_ocr(
        &mut self,
        card: &Card,
        layout: &Layout,
        album: &mut Album,
    ) -> Outcome<Option<Vec<Disagreement>>> {
        if !self.read_pictures(Extent::Viewport).await? {
            return Ok(None);
        }
        let mut read = layout.clone();
        let pictures =
            opaque_parts(layout).filter(|(index, _)| self.sight.has_marks_in(layout.parts[*index].element()));
        for (picture, rect) in pictures.collect::<Vec<_>>().into_iter().rev() {
            let photo = album.photo_with(rect, self).await?.clone();
            read = self.with_words_of(&read, picture, &photo).await?;
        }
        self.disagreements(card, &read, album).await.map(Some)
    }

    pub(super) async fn assert_consistent(&mut self, capture: usize) -> Outcome<Held> {
        let view = self.captured(capture)?;
        let card = self.card_in(view.clone()).await?;
        let contents = card.contents();
        if contents.is_empty() {
            let failure = Failure::script("the capture has no picture, title or price");
            return Err(failure.help("capture the whole card, by its id or as \"the card with …\"").into());
        }
        self.await_looks().await?;
        let (flaws, mut album) = loop {
            let layout = self.survey().await?;
            let mut album = Album::of(layout.page);
            let mut flaws = self.disagreements(&card, &layout, &mut album).await?;
            // Words in a picture make up for missing ones, and never for wrong ones.
            if flaws.iter().any(|flaw| flaw.may_be_painted) {
                flaws = self.disagreements_by_ocr(&card, &layout, &mut album).await?.unwrap_or(flaws);
            }
            if flaws.is_empty() {
                return Ok(Held::because(format!("these belong together here too: {}", contents.join(", ")), false));
            }
            if !self.pause().await {
                break (flaws, album);
            }
        };
        let failure = refuted(flaws.iter().map(|flaw| flaw.message.as_str()).collect::<Vec<_>>().join("; "));
        let failure = if flaws.iter().all(|flaw| flaw.may_be_painted) { self.unless_unread(failure) } else { failure };
        self.step().card = Some(self.keep_picture("card", &view.photo.picture)?);
        for Disagreement { message, rect, .. } in flaws {
            let finding = self
                .illustrate(Finding { rect, ..Finding::new(FindingKind::Inconsistent, message) }, &mut album)
                .await?;
            self.log.note(finding);
        }
        Err(failure.into())
    }
}
