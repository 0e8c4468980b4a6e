//! `truetap knowledge`.

use clap::Args;
use serde_json::json;
use truetap_knowledge::Notes;
use truetap_report::{ExitStatus, counted, printable};
use truetap_runner::{Plan, Problem, Project, Request};

use crate::output::{Outcome, say, warn};

#[derive(Args)]
pub struct Knowledge {
    /// Print only the map, as a Mermaid flowchart
    #[arg(long, conflicts_with = "json")]
    pub mermaid: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

pub fn knowledge(arguments: &Knowledge) -> Outcome {
    let request = Request::new(Project::around_here()?);
    let plan = Plan::load(&request)?;
    let (notes, warnings) = Notes::load(plan.project.root.path());
    warnings.iter().for_each(|warning| warn(warning));
    let map = plan.map(request.platform).map_err(|why| Problem::new("the map can't be read", why))?;
    if arguments.mermaid {
        say(map.draw_mermaid().trim_end());
    } else if arguments.json {
        let mut all = map.to_json();
        all["notes"] = notes.all().iter().map(|note| json!({ "file": note.file, "names": note.names })).collect();
        say(all);
    } else {
        say(counted(notes.all().len(), "note"));
        notes.all().iter().for_each(|note| say(printable(&format!("  {}: {}", note.file, note.names.join(", ")))));
        say(format_args!("\n{}", counted(map.pages().count(), "page")));
        for page in map.pages() {
            say(printable(&format!("  {}  {}  ({}, {})", page.page, page.title, page.source, page.date)));
            page.controls.chunks(8).for_each(|labels| say(printable(&format!("      {}", labels.join(", ")))));
        }
        say(format_args!("\n{}", counted(map.routes().count(), "route")));
        for route in map.routes() {
            say(printable(&format!(
                "  {} → {}  by {}  ({}, {})",
                route.from, route.to, route.tap, route.source, route.date
            )));
        }
        say(format_args!("\n{}", map.draw_text().trim_end()));
    }
    Ok(ExitStatus::Passed)
}
