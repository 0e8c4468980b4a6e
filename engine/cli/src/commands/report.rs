//! `truetap report`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use truetap_report::{ExitStatus, Files, REPORT_HTML, RESULT_JSON, Reporter, RunEvent, RunResult, Terminal, merge};
use truetap_runner::{Problem, Project};

use crate::arguments::Report;
use crate::output::{Outcome, failing, say, warn};

fn latest_run() -> Result<PathBuf, Problem> {
    let folder = Project::find(&[])?.runs_folder();
    let runs = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let finished = runs.filter_map(|run| Some((run.join(RESULT_JSON).metadata().ok()?.modified().ok()?, run)));
    let none = || {
        Problem::new("no report", format!("there is no run in {}", folder.display()))
            .help("`truetap run` makes one; or name a run's folder")
    };
    finished.max().map(|(_, run)| run).ok_or_else(none)
}

pub fn report(arguments: &Report) -> Outcome {
    if let Some(out) = &arguments.out {
        let (result, warnings) = merge(&arguments.runs, out).map_err(failing("can't merge"))?;
        warnings.iter().for_each(|warning| warn(warning));
        let status = arguments.allow.status_of(&result);
        Terminal::new(out).report(&RunEvent::Finished(Arc::new(result))).map_err(failing("can't print the summary"))?;
        return Ok(status);
    }
    let run = match &arguments.runs[..] {
        [] => latest_run()?,
        [file] if file.is_file() => file.parent().unwrap_or(Path::new(".")).to_owned(),
        [run] => run.clone(),
        _ => {
            return Err(Problem::new("more than one run", "only one can be opened")
                .help("to join shards, add --merge --out DIR")
                .into());
        }
    };
    let page = run.join(REPORT_HTML);
    if !page.is_file() {
        let result = RunResult::load(&run).map_err(failing("no report"))?;
        Files::new(&run).write(&result).map_err(failing("can't write the report"))?;
    }
    say(page.display());
    if !arguments.no_open && open::that_detached(&page).is_err() {
        warn("found no browser to open it in");
    }
    Ok(ExitStatus::Passed)
}
