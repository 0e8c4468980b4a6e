//! The inspection of a screenshot, which has no tree.

use std::path::Path;
use std::time::Instant;

use truetap_driver::{Rect, Size};
use truetap_evidence::{CaseLog, FrameRecord, StepRecord};
use truetap_inspect::Photo;
use truetap_inspect::layout::{Fault, alike, distinct, suspects};
use truetap_inspect::painted::layout_of;
use truetap_ocr::{OcrError, Reader};
use truetap_types::{Finding, FindingKind, write_atomically};
use truetap_vision::Picture;

use super::{Inspected, Inspection, record_of};
use crate::Problem;
use crate::attempts::EVIDENCE;

/// The other kinds need to know where a box ends, or what was meant to be there.
const SEEN_IN_PIXELS: [FindingKind; 3] = [FindingKind::Blank, FindingKind::RawText, FindingKind::LowContrast];

fn faults_in(photo: &Photo, lines: &[(String, Rect)]) -> Vec<Fault> {
    let layout = layout_of(photo, lines);
    let mut suspects = suspects(&layout);
    suspects.retain(|suspect| SEEN_IN_PIXELS.contains(&suspect.kind) && suspect.is_confirmed_by(photo));
    distinct(&layout, alike(suspects))
}

async fn lines_in(photo: &Photo) -> Result<Vec<(String, Rect)>, OcrError> {
    let lines = Reader::shared().await?.read(&photo.picture, 1.0)?;
    Ok(lines.into_iter().map(|line| (line.text, photo.points_of(line.rect))).collect())
}

impl Inspection {
    pub async fn of_picture(&self, path: &Path) -> Result<Inspected, Problem> {
        const TITLE: &str = "can't inspect the picture";
        let (began, name) = (Instant::now(), path.display().to_string());
        let picture = Picture::open_legibly(path).map_err(|error| Problem::new(TITLE, error))?;
        let viewport = Size { width: picture.width(), height: picture.height() };
        let photo = Photo { picture, rect: viewport.rect() };
        // A blank picture needs no reading.
        let mut faults = faults_in(&photo, &[]);
        if faults.is_empty() {
            let lines = lines_in(&photo)
                .await
                .map_err(|error| Problem { help: error.remedy(), ..Problem::new(TITLE, error) })?;
            faults = faults_in(&photo, &lines);
        }

        let mut inspected = self.begin(&name)?;
        let keep = |name: &str, picture: &Picture| {
            let path = format!("{EVIDENCE}/1/{name}.png");
            let written = write_atomically(&self.out.join(&path), |file| file.write_all(&picture.to_png()));
            written.map(|()| path).map_err(|error| Problem::new("can't write the results", error))
        };
        let mut log = CaseLog::default();
        let frame = Some(FrameRecord { path: keep("picture", &photo.picture)?, viewport });
        log.steps.push(StepRecord {
            kind: "inspect".into(),
            title: "inspect()".into(),
            ok: true,
            frame,
            ..StepRecord::default()
        });
        for (number, Fault { finding, .. }) in faults.into_iter().enumerate() {
            let picture =
                finding.rect.map(|rect| keep(&format!("finding-{}", number + 1), &photo.marked(rect))).transpose()?;
            log.note(Finding { picture, step: Some(0), widths: Some([viewport.width; 2]), ..finding });
        }
        inspected.pages.push(record_of(log, name, 0, began));
        Ok(inspected)
    }
}
