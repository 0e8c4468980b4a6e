//! `truetap list`.

use serde_json::json;
use truetap_report::{ExitStatus, printable};

use super::run::plan;
use crate::arguments::List;
use crate::output::{Outcome, say, warn};

pub fn list(arguments: &List) -> Outcome {
    let plan = plan(&arguments.choice, |_| {})?;
    plan.settings.warnings.iter().for_each(|warning| warn(warning));
    let platform = arguments.choice.platform.as_deref().unwrap_or("web");
    if arguments.json {
        let cases = plan.cases.iter().map(|case| {
            let (reason, message) = case.exclusion(platform).map(|(reason, message)| (reason, plan.mask(&message))).unzip();
            let (name, test) = (plan.mask(&case.name), &case.test);
            json!({ "name": name, "file": test.file, "line": test.site.line, "tags": test.options.tags, "reason": reason, "message": message })
        });
        say(format_args!("{:#}", json!({ "cases": cases.collect::<Vec<_>>() })));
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
