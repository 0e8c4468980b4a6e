//! `truetap init`.

use truetap_report::ExitStatus;
use truetap_types::write_atomically;

use crate::arguments::Init;
use crate::output::{Outcome, failing, say};

const FIRST_CASE: &str = include_str!("../../starter/first.rhai");
const SETTINGS: &str = include_str!("../../starter/truetap.toml");

pub fn init(arguments: &Init) -> Outcome {
    let address = serde_json::Value::from(arguments.base_url.as_str());
    let settings = format!("base_url = {address}\n{SETTINGS}");
    for (name, text) in
        [("truetap.toml", settings.as_str()), ("cases/first.rhai", FIRST_CASE), (".truetap/.gitignore", "*\n")]
    {
        let path = arguments.folder.join(name);
        if path.exists() {
            say(format_args!("kept   {}", path.display()));
        } else {
            write_atomically(&path, |file| file.write_all(text.as_bytes()))
                .map_err(failing(format!("can't write {}", path.display())))?;
            say(format_args!("wrote  {}", path.display()));
        }
    }
    say("\nPut your own page's words in cases/first.rhai, then: truetap run");
    Ok(ExitStatus::Passed)
}
