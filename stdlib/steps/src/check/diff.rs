//! `diff`: the screen against its baseline, or one capture against another.

use truetap_driver::{Area, Depth};
use truetap_evidence::{DiffRecord, Failure, Reason};
use truetap_inspect::Photo;
use truetap_locate::Purpose;
use truetap_types::{DiffOptions, Target};
use truetap_vision::{Diff, Picture, PixelRect, compare};

use super::baseline::Baseline;
use super::judge::{Held, refuted};
use crate::Tester;
use crate::failures::{Outcome, unwritable};

const MASK_COLOUR: [u8; 3] = [0xb0, 0xb4, 0xc8];

fn overlaps(a: &PixelRect, b: &PixelRect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn compare_with(expected: &Picture, actual: &Picture, masks: Vec<PixelRect>, max_pixels: Option<u64>) -> Diff {
    compare(expected, actual, &truetap_vision::DiffOptions { masks, max_pixels })
}

impl Tester {
    /// Paints over every match of each mask, so that what it hides never reaches a baseline.
    async fn paint_masks(&self, photo: &mut Photo, masks: &[Target]) -> Outcome<Vec<PixelRect>> {
        let mut painted = Vec::new();
        for mask in masks {
            let elements = self.locate(mask, Purpose::See).await?.elements;
            let measures = self.driver.measure(&elements).await?.into_iter().flatten();
            painted.extend(measures.map(|measure| photo.pixels_of(measure.rect.union(&measure.ink))));
        }
        painted.iter().for_each(|mask| photo.picture.fill(*mask, MASK_COLOUR));
        Ok(painted)
    }

    async fn masked_screen(&mut self, options: &DiffOptions) -> Outcome<(Picture, Vec<PixelRect>)> {
        self.look(Depth::Thorough).await?;
        let area = match &options.target {
            Some(target) => self.area_of(target).await?,
            None if options.full_page => Area::FullPage,
            None => Area::Viewport,
        };
        let mut photo = self.picture(area, true).await?;
        let masks = self.paint_masks(&mut photo, &options.mask).await?;
        Ok((photo.picture, masks))
    }

    pub(super) async fn assert_baseline(&mut self, name: &str, options: &DiffOptions) -> Outcome<Held> {
        let viewport = self.driver.viewport();
        let scale = if self.profile.scale == 1.0 { String::new() } else { format!("@{}x", self.profile.scale) };
        let region = self.setup.region.as_deref().unwrap_or("default");
        let folder = format!("{}/{region}/{}x{}{scale}", self.platform, viewport.width, viewport.height);
        let baseline = Baseline::at(&self.setup.root, &folder, name)?;
        let expected = match baseline.load() {
            Err(_) if self.setup.update_baselines => None,
            loaded => loaded?,
        };
        self.settle(self.current.timeout, |_| true).await?;
        self.current.renew();

        // A screen is judged wrong, or taken as a baseline, only once it has stopped changing.
        let mut previous: Option<Picture> = None;
        let (actual, masks, diff) = loop {
            let is_complete = !self.traffic.is_fetching_looks();
            let (actual, masks) = self.masked_screen(options).await?;
            let diff = expected.as_ref().map(|(picture, painted)| {
                // What is masked may have been wider then than now.
                let then = painted.iter().filter(|then| masks.iter().any(|now| overlaps(then, now)));
                compare_with(picture, &actual, then.chain(&masks).copied().collect(), options.max_pixels)
            });
            if diff.as_ref().is_some_and(|diff| diff.same) {
                return Ok(Held::because(format!("it matches {}", baseline.name), false));
            }
            let is_steady = previous.is_some_and(|previous| compare_with(&previous, &actual, Vec::new(), None).same);
            if is_steady || !self.pause().await {
                break (actual, masks, diff);
            }
            previous = is_complete.then_some(actual);
        };

        if self.setup.update_baselines {
            baseline.save(&actual, &masks).map_err(unwritable)?;
            return Ok(Held::because(format!("accepted as {}", baseline.name), false));
        }
        self.keep_diff(name, expected.as_ref().map(|(picture, _)| picture).zip(diff.as_ref()), &actual)?;
        let help = "if the screen in the report is right, run again with --update";
        let Some(diff) = diff else {
            let doubt = Failure::new(Reason::NoBaseline, format!("there is no {} to compare with", baseline.name))
                .help(help)
                .at(&self.step().site);
            self.log.doubt(doubt.clone());
            return Ok(Held { evidence: doubt.message, proves: false, before: false });
        };
        Err(refuted(format!("the screen differs from {}: {}", baseline.name, diff.describe())).help(help).into())
    }

    pub(super) async fn assert_same_captures(
        &mut self,
        [first, second]: [usize; 2],
        options: &DiffOptions,
    ) -> Outcome<Held> {
        let (mut first, mut second) = (self.captured(first)?.photo, self.captured(second)?.photo);
        self.look(Depth::Thorough).await?;
        let masks =
            [self.paint_masks(&mut first, &options.mask).await?, self.paint_masks(&mut second, &options.mask).await?];
        let diff = compare_with(&first.picture, &second.picture, masks.concat(), options.max_pixels);
        if diff.same {
            return Ok(Held::because("the captures match", false));
        }
        self.keep_diff("captures", Some((&first.picture, &diff)), &second.picture)?;
        Err(refuted(format!("the captures differ: {}", diff.describe())).into())
    }

    fn keep_diff(&mut self, name: &str, compared: Option<(&Picture, &Diff)>, actual: &Picture) -> Outcome<()> {
        let number = self.step_index() + 1;
        let keep = |kind: &str, picture: &Picture| {
            self.setup.keep(&format!("step-{number}-{kind}.png"), &picture.to_png()).map_err(unwritable)
        };
        let record = DiffRecord {
            name: name.to_owned(),
            expected: compared.map(|(expected, _)| keep("expected", expected)).transpose()?,
            actual: keep("actual", actual)?,
            marked: compared.map(|(_, diff)| keep("marked", &diff.marked(actual))).transpose()?,
            changed_pixels: compared.map_or(0, |(_, diff)| diff.changed_pixels),
            changes: Vec::new(),
        };
        self.step().diff = Some(record);
        Ok(())
    }
}
