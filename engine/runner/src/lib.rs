//! From a project's files to a finished run: settings, the plan, workers and retries.

mod attempts;
mod plan;
mod problem;
mod project;
mod run;
mod settings;

pub use plan::{Case, Plan, Selection};
pub use problem::Problem;
pub use project::Project;
pub use run::{RunOptions, run};
pub use settings::{Settings, parse_base_url};
