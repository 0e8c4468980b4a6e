//! Finding the folder of an earlier run.

use std::path::{Path, PathBuf};

use truetap_report::RESULT_JSON;
use truetap_runner::{Problem, Project};
use truetap_types::write_atomically;

/// In the project's local folder. It has the path of the last run that was written elsewhere.
const POINTER: &str = "latest-run";

/// A project that can't be written to only has to have its runs named.
pub fn note_run(project: &Project, out: &Path) {
    let write = |folder: PathBuf| {
        let out = std::path::absolute(out)?;
        write_atomically(&folder.join(POINTER), |file| file.write_all(out.to_string_lossy().as_bytes()))
    };
    let _ = project.root.make_local_folder().and_then(write);
}

/// The folder that is named, or that holds the file that is named; or else the project's latest run.
pub fn run_folder(named: Option<&Path>) -> Result<PathBuf, Problem> {
    match named {
        Some(file) if file.is_file() => Ok(Path::new(".").join(file).with_file_name("")),
        Some(folder) => Ok(folder.to_owned()),
        None => latest_run(&Project::find(&[])?),
    }
}

fn latest_run(project: &Project) -> Result<PathBuf, Problem> {
    let folder = project.runs_folder();
    let elsewhere = std::fs::read_to_string(project.root.local_folder().join(POINTER)).map(PathBuf::from);
    let runs = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()).chain(elsewhere);
    let finished = runs.filter_map(|run| Some((run.join(RESULT_JSON).metadata().ok()?.modified().ok()?, run)));
    let none = || {
        Problem::new("no report", format!("there is no run in {}", folder.display()))
            .help("`truetap run` makes one; or name a run's folder")
    };
    finished.max().map(|(_, run)| run).ok_or_else(none)
}
