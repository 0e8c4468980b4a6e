//! A project in a temporary folder, and what the binary did in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::Site;

/// Built beside the tests by `cargo build --workspace`, as `make test` does first.
pub fn binary() -> PathBuf {
    let path = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("truetap");
    assert!(path.is_file(), "there is no {}; run `cargo build --workspace` first", path.display());
    path
}

/// Its `site/` folder is served, and is the base URL of `run`.
pub struct Project {
    folder: tempfile::TempDir,
    pub site: Site,
}

pub struct Outcome {
    pub status: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
    /// `out/result.json`, or null if there is none.
    pub result: Value,
}

impl Project {
    /// Each file is a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Project {
        let folder = tempfile::Builder::new().prefix("project-").tempdir().unwrap();
        let project = Project { site: Site::serve(&folder.path().join("site")), folder };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(self.path()).env("NO_PROXY", "127.0.0.1,localhost");
        command
    }

    /// `truetap run` against the site, into `out/`.
    pub fn run_command(&self, arguments: &[&str]) -> Command {
        self.command(&[&["run", "--base-url", &self.site.url, "--out", "out"], arguments].concat())
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.outcome(self.run_command(arguments).output().unwrap())
    }

    pub fn truetap(&self, arguments: &[&str]) -> Outcome {
        self.outcome(self.command(arguments).output().unwrap())
    }

    pub fn outcome(&self, output: Output) -> Outcome {
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(!text.contains("panicked at"), "{text}");
        let result =
            std::fs::read(self.path().join("out/result.json")).map(|json| serde_json::from_slice(&json).unwrap());
        Outcome { status: output.status.code(), text, result: result.unwrap_or_default() }
    }
}

impl Outcome {
    pub fn cases(&self) -> &[Value] {
        self.result["cases"].as_array().unwrap_or_else(|| panic!("the run wrote no result:\n{}", self.text))
    }

    /// Each case's verdict, with its reason after a space.
    pub fn verdicts(&self) -> Vec<String> {
        let words = |case: &Value| {
            ["verdict", "reason"].iter().filter_map(|key| case[key].as_str()).collect::<Vec<_>>().join(" ")
        };
        self.cases().iter().map(words).collect()
    }
}
