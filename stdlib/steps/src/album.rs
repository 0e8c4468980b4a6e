//! Photos of one screen, each taken when some place first needs it.

use truetap_driver::{Area, Rect};
use truetap_inspect::Photo;
use truetap_types::Finding;

use crate::Tester;
use crate::failures::Outcome;

/// A photo beyond the viewport takes in this much, since the next place is likely to be near.
const STRETCH: f64 = 1600.0;
/// In points. Of a longer place only the start is photographed.
const LONGEST_SIDE: f64 = 4000.0;
const MOST_KEPT: usize = 6;

pub(crate) struct Album {
    /// All that can be photographed.
    page: Rect,
    photos: Vec<Photo>,
}

impl Album {
    pub fn of(page: Rect) -> Album {
        Album { page, photos: Vec::new() }
    }

    pub async fn photo_with(&mut self, place: Rect, tester: &mut Tester) -> Outcome<&Photo> {
        let viewport = tester.driver.viewport().rect();
        let place = place.intersection(&self.page).unwrap_or(viewport);
        let place = Rect { width: place.width.min(LONGEST_SIDE), height: place.height.min(LONGEST_SIDE), ..place };
        let shows = |rect: &Rect| rect.grown(1.0).union(&place) == rect.grown(1.0);
        if let Some(index) = self.photos.iter().position(|photo| shows(&photo.rect)) {
            return Ok(&self.photos[index]);
        }
        let stretch = Rect { x: place.x - STRETCH, y: place.y - 200.0, width: 2.0 * STRETCH, height: STRETCH };
        let area = match shows(&viewport) {
            true => Area::Viewport,
            false => Area::Region(stretch.union(&place).intersection(&self.page).unwrap_or(place)),
        };
        self.photos.truncate(MOST_KEPT - 1);
        self.photos.insert(0, tester.picture(area, false).await?);
        Ok(&self.photos[0])
    }
}

impl Tester {
    /// Gives a finding the running step, and a picture of its place.
    pub(crate) async fn illustrate(&mut self, finding: Finding, album: &mut Album) -> Outcome<Finding> {
        let mut picture = None;
        // What waits in a scroller is not on the page.
        if let Some(rect) = finding.rect.filter(|rect| rect.intersection(&album.page).is_some()) {
            let marked = album.photo_with(rect.grown(Photo::SURROUNDINGS), self).await?.marked(rect);
            self.pictures_of_findings += 1;
            picture = Some(self.keep_picture(&format!("finding-{}", self.pictures_of_findings), &marked)?);
        }
        let rect = finding.rect.map(|rect| <[f64; 4]>::from(rect).map(f64::round).into());
        Ok(Finding { step: Some(self.step_index()), picture, rect, ..finding })
    }
}
