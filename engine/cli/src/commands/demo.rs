//! `truetap demo`.

use truetap_demo::{Shop, write_example};
use truetap_report::ExitStatus;
use truetap_runner::{Problem, parse_base_url};

use super::run::{cancellation, run_on, start_runtime};
use crate::arguments::{Choice, Demo, Run};
use crate::output::{Outcome, failing, say};

/// The port that the example's `truetap.toml` names.
const USUAL_PORT: u16 = 7700;
/// Tells a folder that the demo made, and may write over, from one of the user's.
const MARKER: &str = ".truetap-demo";

pub fn demo(arguments: &Demo) -> Outcome {
    let runtime = start_runtime()?;
    let mut cancelled = cancellation(&runtime)?;
    let port = arguments.port.unwrap_or(if arguments.serve { USUAL_PORT } else { 0 });
    let shop = runtime.block_on(Shop::start(port)).map_err(failing(format!("can't serve the shop on port {port}")))?;
    if arguments.serve {
        say(format_args!("The shop is at {}", shop.url()));
        let _ = runtime.block_on(cancelled.wait_for(|cancelled| *cancelled));
        return Ok(ExitStatus::Passed);
    }

    let folder = &arguments.out;
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !folder.join(MARKER).exists() {
        return Err(Problem::new("can't write the example", format!("{} has files of its own", folder.display()))
            .help("give --out an empty folder")
            .into());
    }
    write_example(folder)
        .and_then(|()| std::fs::write(folder.join(MARKER), ""))
        .map_err(failing("can't write the example"))?;
    let run = Run {
        choice: Choice { paths: vec![folder.clone()], ..Choice::default() },
        base_url: Some(parse_base_url(&shop.url()).map_err(failing("the shop has no address"))?),
        out: Some(folder.join("run")),
        timeout_ms: arguments.timeout_ms,
        headed: arguments.headed,
        ..Run::default()
    };
    say(format_args!("The example project is in {}", folder.display()));
    // Fonts differ between machines, so the baselines come from this one.
    say("Making its baselines from the clean shop…\n");
    let choice = Choice { tag: vec!["visual".to_owned()], ..run.choice.clone() };
    run_on(&runtime, &Run { choice, update: true, no_trace: true, ..run.clone() }, cancelled.clone(), false)?;
    run_on(&runtime, &run, cancelled, true)
}
