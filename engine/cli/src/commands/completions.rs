//! `truetap completions`.

use clap::CommandFactory;
use truetap_report::ExitStatus;

use crate::arguments::Arguments;
use crate::output::{Outcome, say};

pub fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "truetap", &mut script);
    say(String::from_utf8_lossy(&script));
    Ok(ExitStatus::Passed)
}
