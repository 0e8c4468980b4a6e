//! `truetap ocr`.

use clap::Args;
use truetap_runner::Problem;

use crate::output::Outcome;

#[derive(Args)]
pub struct Ocr {}

pub fn ocr(_: &Ocr) -> Outcome {
    Err(Problem::new("can't run ocr", "it is not built yet").into())
}
