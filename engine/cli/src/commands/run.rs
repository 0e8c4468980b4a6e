//! `truetap run`.

use std::path::PathBuf;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use truetap_report::{ExitStatus, Files, Terminal};
use truetap_runner::{Plan, Problem, Project, RunOptions, Selection, Settings};
use truetap_web::{Chromium, LaunchOptions};

use crate::arguments::{Choice, Run};
use crate::output::{Outcome, Problems, failing, warn};

/// The status that a shell gives a process which Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Scripts run on threads of their own, so one is enough for the browser's messages.
pub fn start_runtime() -> Result<Runtime, Problem> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(failing("can't start"))
}

/// Turns true at Ctrl-C or SIGTERM. A second one ends the process at once.
pub fn cancellation(runtime: &Runtime) -> Result<watch::Receiver<bool>, Problem> {
    let _inside = runtime.enter();
    let listen = |kind| signal(kind).map_err(failing("can't listen for Ctrl-C"));
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let (cancel, cancelled) = watch::channel(false);
    runtime.spawn(async move {
        loop {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            if cancel.send_replace(true) {
                std::process::exit(INTERRUPTED);
            }
        }
    });
    Ok(cancelled)
}

pub fn plan(choice: &Choice, adjust: impl FnOnce(&mut Settings)) -> Result<Plan, Problems> {
    let project = Project::find(&choice.paths)?;
    let mut settings = Settings::load(&project.root, choice.env.as_deref())?;
    settings.params.extend(choice.param.iter().cloned());
    adjust(&mut settings);
    let mut selection = Selection::default();
    (selection.tags, selection.grep, selection.shard) = (choice.tag.clone(), choice.grep.clone(), choice.shard);
    let warnings = settings.warnings.clone();
    Plan::new(project, settings, &selection).map_err(|problems| {
        warnings.iter().for_each(|warning| warn(warning));
        Problems(problems)
    })
}

fn new_run_folder(project: &Project) -> Result<PathBuf, Problem> {
    project.hide_runs_from_git().map_err(failing("can't write to .truetap"))?;
    let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S");
    let folder = project.runs_folder().join(format!("{time}-{}", std::process::id()));
    Ok(std::env::current_dir().ok().and_then(|here| Some(folder.strip_prefix(here).ok()?.to_owned())).unwrap_or(folder))
}

pub fn run(arguments: &Run) -> Outcome {
    let runtime = start_runtime()?;
    run_on(&runtime, arguments, cancellation(&runtime)?, true)
}

pub fn run_on(runtime: &Runtime, arguments: &Run, cancelled: watch::Receiver<bool>, aloud: bool) -> Outcome {
    let plan = plan(&arguments.choice, |settings| {
        settings.base_url = arguments.base_url.clone().or(settings.base_url.take());
        settings.workers = arguments.workers.map_or(settings.workers, |workers| workers as usize);
        settings.retries = arguments.retries.map_or(settings.retries, |retries| retries as u32);
        settings.timeout = arguments.timeout_ms.map_or(settings.timeout, Duration::from_millis);
    })?;
    let out = arguments.out.clone().map_or_else(|| new_run_folder(&plan.project), Ok)?;
    let mut options = RunOptions::new(out.clone(), cancelled);
    (options.trace, options.update_baselines) = (!arguments.no_trace, arguments.update);
    let mut terminal = if aloud { Terminal::new(&out) } else { Terminal::plain(&out, std::io::sink()) };
    let chromium = Chromium::new(LaunchOptions::from_environment(arguments.headed));

    let result =
        truetap_runner::run(&plan, &chromium, &options, runtime.handle(), &mut [&mut Files::new(&out), &mut terminal])?;
    // With more shards than cases, some have nothing to do.
    Ok(if result.cases.is_empty() { ExitStatus::Passed } else { arguments.allow.status_of(&result) })
}
