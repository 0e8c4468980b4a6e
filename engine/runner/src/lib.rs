//! From a project's files to a finished run: settings, the plan, workers, retries and hot reload.

mod attempts;
pub mod calibration;
mod case;
mod device;
pub mod healing;
pub mod inspection;
mod knowledge;
mod labels;
mod ledger;
mod lint;
mod migration;
mod model_settings;
mod plan;
mod problem;
mod project;
mod queue;
mod reload;
mod request;
mod rewrite;
mod run;
mod selection;
mod settings;

pub use case::Case;
pub use device::{Device, on_deep_stack};
pub use labels::{Agreement, Labels};
pub use ledger::Ledger;
pub use lint::Finding;
pub use model_settings::ModelSettings;
pub use plan::Plan;
pub use problem::Problem;
pub use project::Project;
pub use reload::{Edit, Live, Reload};
pub use request::Request;
pub use run::{OnFailure, RunOptions, run};
pub use selection::Selection;
pub use settings::{Settings, parse_base_url};
