//! `truetap inspect`.

use clap::Args;
use truetap_runner::Problem;

use crate::output::Outcome;

#[derive(Args)]
pub struct Inspect {}

pub fn inspect(_: &Inspect) -> Outcome {
    Err(Problem::new("can't run inspect", "it is not built yet").into())
}
