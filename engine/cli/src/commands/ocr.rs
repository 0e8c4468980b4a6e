//! `truetap ocr`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use truetap_ocr::{Line, OcrError, Reader, Weights};
use truetap_report::{ExitStatus, printable};
use truetap_runner::Problem;
use truetap_vision::Picture;

use crate::output::{Outcome, failing, say, warn};
use crate::signals::start_runtime;

#[derive(Args)]
pub struct Ocr {
    /// A PNG or JPEG
    #[arg(required_unless_present = "fetch")]
    pub image: Option<PathBuf>,
    /// The image's pixels to a point, such as 3 for a phone's screenshot, which is then read faster
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = pixel_ratio, requires = "image")]
    pub scale: f64,
    /// Print JSON
    #[arg(long, requires = "image")]
    pub json: bool,
    /// Fetch the model's weights now, and replace any that are wrong
    #[arg(long)]
    pub fetch: bool,
}

fn pixel_ratio(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (1.0..=16.0).contains(scale)).ok_or("it takes a number from 1 to 16")
}

fn refusal(title: &'static str) -> impl Fn(OcrError) -> Problem {
    move |error| Problem { help: error.remedy(), ..Problem::new(title, error) }
}

fn box_of(line: &Line) -> [u32; 4] {
    [line.rect.x, line.rect.y, line.rect.width, line.rect.height]
}

pub fn ocr(arguments: &Ocr) -> Outcome {
    const TITLE: &str = "can't read the words";
    let picture = arguments.image.as_deref().map(Picture::open_legibly).transpose().map_err(failing(TITLE))?;
    let runtime = start_runtime()?;
    if arguments.fetch {
        let weights = Weights::from_environment().map_err(refusal("can't fetch"))?;
        runtime.block_on(weights.repair()).map_err(refusal("can't fetch"))?;
        if picture.is_none() {
            say(format_args!("The OCR weights are in {}", weights.folder().display()));
        }
    }
    let Some(picture) = picture else { return Ok(ExitStatus::Passed) };
    let reader = runtime.block_on(Reader::shared()).map_err(refusal(TITLE))?;
    let lines = reader.read(&picture, arguments.scale).map_err(refusal(TITLE))?;
    if arguments.json {
        let confidence = |line: &Line| (f64::from(line.confidence) * 1000.0).round() / 1000.0;
        let entry = |line: &Line| json!({ "text": line.text, "box": box_of(line), "confidence": confidence(line) });
        say(lines.iter().map(entry).collect::<Value>());
    } else if lines.is_empty() {
        warn("the image has no words");
    } else {
        for line in &lines {
            let [x, y, width, height] = box_of(line);
            say(format_args!(
                "{x:>5} {y:>5} {width:>5} {height:>4}  {:.2}  {}",
                line.confidence,
                printable(&line.text)
            ));
        }
    }
    Ok(ExitStatus::Passed)
}
