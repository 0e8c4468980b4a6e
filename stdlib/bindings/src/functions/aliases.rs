//! Other names for functions. They are read before a script runs, since an engine can't learn a name while it runs.

use std::collections::BTreeMap;

use truetap_evidence::Failure;
use truetap_types::nearest;

use super::{FUNCTIONS, function, misused};
use crate::scripts::{Script, Scripts};

#[derive(Clone, Default, PartialEq, Hash)]
pub(crate) struct Aliases(BTreeMap<String, &'static str>);

impl Scripts {
    /// The aliases that these files and their imports give. The first meaning of a name stands.
    pub(crate) fn aliases_in(&self, files: impl IntoIterator<Item = String>) -> Aliases {
        let mut aliases = Aliases::default();
        self.with_imports(files).iter().for_each(|script| aliases.learn(script));
        aliases
    }
}

impl Aliases {
    pub fn learn(&mut self, script: &Script) {
        for call in &script.syntax.top_level.calls {
            let (true, Some(name), Some(meant)) = (self.meaning(&call.name) == "alias", call.text(0), call.text(1))
            else {
                continue;
            };
            if let Some(meant) = function(self.meaning(&meant)).filter(|_| function(&name).is_none()) {
                self.0.entry(name).or_insert(meant.name);
            }
        }
    }

    /// The function that a name stands for, which may be itself.
    pub fn meaning<'a>(&self, name: &'a str) -> &'a str {
        self.0.get(name).copied().unwrap_or(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.0.iter().map(|(name, meant)| (name.as_str(), *meant))
    }

    /// Says what is wrong with a call of `alias`, if it gave no name.
    pub fn confirm(&self, name: &str, meant: &str) -> Result<(), Box<Failure>> {
        let meant = self.meaning(meant);
        let failure = match self.0.get(name) {
            _ if function(meant).is_none() => {
                let help = nearest(meant, FUNCTIONS.iter().map(|it| it.name)).map(|it| format!("did you mean `{it}`?"));
                Failure { help, ..Failure::script(format!("Truetap has no function `{meant}` to give a name to")) }
            }
            _ if function(name).is_some() => Failure::script(format!("`{name}` is a function already")),
            _ if !rhai::is_valid_function_name(name) => Failure::script(format!("{name:?} can't be a function's name"))
                .help("use letters, digits and underscores, and no word that Rhai reserves"),
            Some(known) if *known == meant => return Ok(()),
            Some(known) => Failure::script(format!("`{name}` is a name for `{known}` already")),
            None => misused("alias").help("it belongs at a file's top level"),
        };
        Err(failure.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scripts::BUNDLED;

    #[test]
    fn each_bundled_language_names_every_function_and_they_can_be_used_together() {
        let mut together = Aliases::default();
        for (file, text) in BUNDLED {
            let script = Script::parse(file, text.to_owned()).ok().unwrap();
            let mut alone = Aliases::default();
            [&mut alone, &mut together].into_iter().for_each(|aliases| aliases.learn(&script));
            for call in script.syntax.calls() {
                assert_eq!(together.confirm(&call.text(0).unwrap(), &call.text(1).unwrap()), Ok(()), "{file}");
            }
            let is_named = |name: &&str| alone.iter().any(|(_, meant)| meant == *name);
            let unnamed: Vec<&str> = FUNCTIONS.iter().map(|it| it.name).filter(|name| !is_named(name)).collect();
            assert_eq!(unnamed, [""; 0], "{file}");
        }
    }
}
