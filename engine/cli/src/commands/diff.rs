//! `truetap diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use truetap_report::ExitStatus;
use truetap_types::write_atomically;
use truetap_vision::{DiffOptions, Picture, compare};

use crate::output::{Outcome, failing, say};

#[derive(Args)]
pub struct Diff {
    /// The expected PNG or JPEG
    pub expected: PathBuf,
    /// The actual one
    pub actual: PathBuf,
    /// Write the actual image with its changes marked: a .png file, or a folder for diff.png
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// How many pixels may differ
    #[arg(long, value_name = "N")]
    pub max_pixels: Option<u64>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub fn diff(arguments: &Diff) -> Outcome {
    let read = |path: &Path| Picture::open(path).map_err(failing("can't compare"));
    let (expected, actual) = (read(&arguments.expected)?, read(&arguments.actual)?);
    let diff = compare(&expected, &actual, &DiffOptions { masks: Vec::new(), max_pixels: arguments.max_pixels });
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
            "same": diff.same,
            "changed_pixels": diff.changed_pixels,
            "sizes_differ": diff.sizes_differ,
            "regions": regions,
        }));
    } else {
        say(if diff.same { "the same".to_owned() } else { format!("different: {}", diff.describe()) });
        marked.iter().for_each(|path| say(format_args!("marked in {}", path.display())));
    }
    Ok(if diff.same { ExitStatus::Passed } else { ExitStatus::Failed })
}
