//! `truetap diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use truetap_driver::{Platform, Size};
use truetap_inspect::View;
use truetap_inspect::changes::{Inventory, changes};
use truetap_report::{ExitStatus, printable};
use truetap_runner::Problem;
use truetap_runner::inspection::Inspection;
use truetap_types::{DiffMode, write_atomically};
use truetap_vision::{DiffOptions, Picture, compare};

use crate::output::{Outcome, failing, say};
use crate::subject::{Subject, in_browser, viewport};

const TITLE: &str = "can't compare";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    Pixels,
    /// The words may change
    Layout,
    /// Style and position may change
    Content,
}

#[derive(Args)]
pub struct Diff {
    /// The expected PNG, JPEG or page's URL
    pub expected: Subject,
    /// The actual one
    pub actual: Subject,
    /// Write the actual image with its changes marked: a .png file, or a folder for diff.png
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// How many pixels may differ
    #[arg(long, value_name = "N", conflicts_with = "mode")]
    pub max_pixels: Option<u64>,
    /// What must be the same in two pages
    #[arg(long, value_enum, default_value = "pixels", ignore_case = true)]
    pub mode: Mode,
    /// The viewport in which pages are opened
    #[arg(long, value_name = "WxH", value_parser = viewport, default_value = "1280x720")]
    pub viewport: Size,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

/// A picture, and for a page the things that it shows.
type Side = (Picture, Option<Inventory>);

impl Diff {
    async fn side(&self, subject: &Subject, browser: &dyn Platform) -> Result<Side, Problem> {
        let url = match subject {
            Subject::Picture(path) => return Ok((Picture::open(path).map_err(failing(TITLE))?, None)),
            Subject::Page(url) => url,
        };
        let scratch = tempfile::tempdir().map_err(failing(TITLE))?;
        let mut inspection = Inspection::new(scratch.path().to_owned());
        inspection.profile.viewport = self.viewport;
        let View { photo, layout } = inspection.view_of(url, browser).await?;
        let things = Inventory::of(&layout, photo.rect, Some(&photo), &[]);
        Ok((photo.picture, Some(things)))
    }

    fn sides(&self) -> Result<(Side, Side), Problem> {
        match (&self.expected, &self.actual) {
            (Subject::Picture(_), _) | (_, Subject::Picture(_)) if self.mode != Mode::Pixels => {
                Err(Problem::new(TITLE, "that mode needs two pages, since a picture has only pixels"))
            }
            (Subject::Picture(expected), Subject::Picture(actual)) => {
                let (expected, actual) = Picture::open_pair(expected, actual).map_err(failing(TITLE))?;
                Ok(((expected, None), (actual, None)))
            }
            (expected, actual) => {
                in_browser(async |it| Ok((self.side(expected, it).await?, self.side(actual, it).await?)))
            }
        }
    }
}

pub fn diff(arguments: &Diff) -> Outcome {
    let ((expected, old), (actual, new)) = arguments.sides()?;
    let diff = compare(&expected, &actual, &DiffOptions { masks: Vec::new(), max_pixels: arguments.max_pixels });
    let mode = match arguments.mode {
        Mode::Pixels => DiffMode::Pixels,
        Mode::Layout => DiffMode::Layout,
        Mode::Content => DiffMode::Content,
    };
    let things = old.zip(new).filter(|_| mode != DiffMode::Pixels || !diff.same);
    let changes = things.map(|(old, new)| changes(&old, &new, mode)).unwrap_or_default();
    let same = if mode == DiffMode::Pixels { diff.same } else { changes.is_empty() };

    let is_png = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    let marked = arguments.out.as_ref().map(|out| if is_png(out) { out.clone() } else { out.join("diff.png") });
    if let Some(path) = &marked {
        let png = diff.marked(&actual).to_png();
        write_atomically(path, |file| file.write_all(&png))
            .map_err(failing(format!("can't write {}", path.display())))?;
    }
    if arguments.json {
        let regions: Vec<[u32; 4]> = diff.regions.iter().map(|it| [it.x, it.y, it.width, it.height]).collect();
        say(json!({
            "same": same,
            "changed_pixels": diff.changed_pixels,
            "sizes_differ": diff.sizes_differ,
            "regions": regions,
            "changes": changes,
        }));
    } else {
        say(match mode {
            _ if same => "the same".to_owned(),
            DiffMode::Pixels => format!("different: {}", diff.describe()),
            _ => "different".to_owned(),
        });
        changes.iter().for_each(|change| say(format_args!("  {}", printable(&change.to_string()))));
        marked.iter().for_each(|path| say(format_args!("marked in {}", path.display())));
    }
    Ok(if same { ExitStatus::Passed } else { ExitStatus::Failed })
}
