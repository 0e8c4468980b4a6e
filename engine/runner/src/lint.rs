//! Checking a whole project without a device.

use crate::{Plan, Problem, on_deep_stack};

/// One mistake, at its line.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static str,
    pub problem: Problem,
}

impl Plan {
    /// Covers the scripts that were asked for, `adapt/` and `lib/`. Sorted by place.
    pub fn lint(&self) -> Result<Vec<Finding>, Problem> {
        let (library, project) = (&self.library, &self.project);
        let remarks = on_deep_stack(|| {
            let of_scripts =
                project.files.iter().chain(&project.adapt_files).flat_map(|file| library.lint_file(file, &[]));
            let of_modules = project.modules.iter().flat_map(|file| library.lint_file(file, &project.files));
            of_scripts
                .chain(of_modules)
                .chain(self.tests.iter().flat_map(|test| library.lint_test(test)))
                .collect::<Vec<_>>()
        })?;
        let of_loading = self.problems.iter().chain(&self.module_problems).map(|problem| Finding {
            rule: if problem.stops_file { "does_not_load" } else { "wrong_declaration" },
            problem: problem.clone(),
        });
        let of_reading =
            remarks.iter().map(|it| Finding { rule: it.rule, problem: self.problem(it.rule, &it.failure) });
        let mut findings: Vec<Finding> = of_reading.chain(of_loading).collect();
        let place = |finding: &Finding| {
            let site = finding.problem.excerpt.as_ref().map(|excerpt| &excerpt.site);
            site.map(|site| (site.file.clone(), site.line, site.column))
        };
        findings.sort_by_key(place);
        findings.dedup_by(|a, b| a.problem.is_same_mistake(&b.problem));
        Ok(findings)
    }
}
