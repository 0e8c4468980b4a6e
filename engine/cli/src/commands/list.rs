//! `truetap list`.

use serde_json::{Value, json};
use truetap_report::{ExitStatus, printable};
use truetap_runner::{Case, Plan};

use super::run::plan;
use crate::arguments::List;
use crate::output::{Outcome, say, warn};

pub fn list(arguments: &List) -> Outcome {
    let plan = plan(&arguments.choice, |_| {})?;
    plan.settings.warnings.iter().for_each(|warning| warn(warning));
    let platform = arguments.choice.platform.as_deref().unwrap_or("web");
    if arguments.json {
        let cases: Vec<Value> = plan.cases.iter().map(|case| as_json(&plan, case, platform)).collect();
        say(format_args!("{:#}", json!({ "cases": cases })));
        return Ok(ExitStatus::Passed);
    }
    for case in &plan.cases {
        let tags: String = case.test.options.tags.iter().map(|tag| format!("  #{tag}")).collect();
        let excluded =
            case.exclusion(platform).map(|(reason, message)| format!("  (excluded, {}: {message})", reason.name()));
        let line =
            format!("{}:{}  {}{tags}{}", case.test.file, case.test.site.line, case.name, excluded.unwrap_or_default());
        say(printable(&plan.mask(&line)));
    }
    let executable = plan.cases.iter().filter(|case| case.exclusion(platform).is_none()).count();
    say(format_args!("\n{executable} of {} can run", plan.cases.len()));
    Ok(ExitStatus::Passed)
}

fn as_json(plan: &Plan, case: &Case, platform: &str) -> Value {
    let (reason, message) = case.exclusion(platform).unzip();
    json!({
        "name": plan.mask(&case.name),
        "file": case.test.file,
        "line": case.test.site.line,
        "tags": case.test.options.tags.iter().map(|tag| plan.mask(tag)).collect::<Vec<_>>(),
        "reason": reason,
        "message": message.map(|message| plan.mask(&message)),
    })
}
