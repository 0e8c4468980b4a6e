//! Targets that are given as a picture.

use truetap_driver::{Area, Element, Form, Label, LabelSource, Layout, Rect, Role, State};
use truetap_evidence::Failure;
use truetap_inspect::Photo;
use truetap_types::Target;
use truetap_vision::Picture;
use truetap_vision::matching::{find, is_flat};

use super::Extent;
use super::marks::Mark;
use crate::Tester;
use crate::failures::Outcome;

const LARGEST_FILE: u64 = 20 << 20;
/// A picture may have been cut from a screen with up to three times the pixels, or be shown somewhat larger.
const SCALES: [f64; 2] = [0.33, 2.0];
/// In points: how much of a page is searched.
const LONGEST_PAGE: f64 = 5000.0;

/// The first picture in a target or its anchors.
pub(crate) fn image_in(target: &Target) -> Option<&str> {
    let Target::Query(query) = target else { return None };
    query.image.as_deref().or_else(|| query.relations.iter().find_map(|(_, anchor)| image_in(anchor)))
}

/// The same target, with each picture named by the id that its marks have.
fn by_ids(target: &Target, paths: &mut Vec<String>) -> Target {
    let Target::Query(query) = target else { return target.clone() };
    let mut query = query.clone();
    paths.extend(query.image.clone().filter(|path| !paths.contains(path)));
    query.id = query.image.take().or(query.id);
    query.relations.iter_mut().for_each(|(_, anchor)| *anchor = by_ids(anchor, paths));
    Target::Query(query)
}

/// The part on top in the middle of a box.
fn part_at(layout: &Layout, rect: Rect) -> Option<usize> {
    let is_there = |&index: &usize| {
        let part = &layout.parts[index];
        let is_painted = part.form != Form::Box || part.look.style != 0 || part.role.is_control() || index == 0;
        is_painted && layout.drawn(index, part.rect).is_some_and(|drawn| drawn.contains(rect.centre()))
    };
    (0..layout.parts.len()).filter(is_there).max_by_key(|&index| (layout.parts[index].layer, index))
}

impl Tester {
    fn wanted_picture(&self, path: &str) -> Outcome<Picture> {
        let unusable = |why: String| Failure::script(format!("can't look for the picture {path:?}: {why}"));
        let bytes = self.setup.root.read(path, LARGEST_FILE).map_err(|error| unusable(error.to_string()))?;
        let picture = Picture::decode(&bytes).map_err(|error| unusable(error.to_string()))?;
        if is_flat(&picture) {
            return Err(unusable("it is all of one colour".to_owned()).into());
        }
        Ok(picture)
    }

    pub(super) async fn mark_images(&mut self, target: &Target, extent: Extent) -> Outcome<Target> {
        let mut paths = Vec::new();
        let named = by_ids(target, &mut paths);
        let wanted = paths.iter().map(|path| self.wanted_picture(path)).collect::<Outcome<Vec<_>>>()?;
        self.sight.forget_marks();
        let layout = self.survey().await?;
        let viewport = layout.viewport.rect();
        let page = viewport.grown(LONGEST_PAGE / 2.0).shifted(0.0, (LONGEST_PAGE / 2.0 + layout.page.y).max(0.0));
        let page = page
            .union(&viewport)
            .intersection(&layout.page)
            .filter(|page| extent != Extent::Viewport && *page != viewport);
        let photo = self.picture(page.map_or(Area::Viewport, Area::Region), false).await?;
        let search = move |photo: Photo| {
            let scales = SCALES[0] * photo.scale()..=SCALES[1] * photo.scale();
            let boxes = |wanted| {
                find(wanted, &photo.picture, scales.clone()).iter().map(|it| photo.points_of(it.rect)).collect()
            };
            wanted.iter().map(boxes).collect::<Vec<Vec<Rect>>>()
        };
        let found = tokio::task::spawn_blocking(move || search(photo)).await.map_err(Failure::script)?;
        for (path, mut boxes) in paths.into_iter().zip(found) {
            boxes.sort_by_key(|rect| ((rect.centre().y / rect.height.max(8.0)) as i64, rect.x as i64));
            let mark = |rect| Mark::in_part(&layout, part_at(&layout, rect)?, &self.screen, rect, "image");
            for mark in boxes.into_iter().filter_map(mark).collect::<Vec<_>>() {
                let labels = vec![Label { source: LabelSource::Alt, text: path.clone() }];
                let state = State::BLOCK | State::CLICKABLE;
                let element =
                    Element { role: Role::Button, state, labels, test_id: Some(path.clone()), ..Element::default() };
                self.sight.add(&self.screen, mark, None, element);
            }
        }
        Ok(named)
    }
}
