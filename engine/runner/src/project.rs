//! Finding a project and its scripts.

use std::path::{Path, PathBuf};

use truetap_types::{Root, write_atomically};
use walkdir::WalkDir;

use crate::Problem;

pub(crate) const SETTINGS_FILE: &str = "truetap.toml";
const CASES: &str = "cases";
/// These hold scripts that declare no tests, or nothing of the user's.
const NOT_CASES: [&str; 4] = ["lib", "adapt", "node_modules", "target"];

#[derive(Debug, Clone)]
pub struct Project {
    pub root: Root,
    /// The scripts that were asked for, from the root, with `/` between folders.
    pub files: Vec<String>,
}

fn root_above(path: &Path) -> &Path {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    folder
        .ancestors()
        .find(|folder| folder.join(SETTINGS_FILE).is_file() || folder.join(CASES).is_dir())
        .unwrap_or(folder)
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai")) && !path.is_dir()
}

fn scripts_under(folder: &Path, root: &Path) -> Result<Vec<PathBuf>, walkdir::Error> {
    let folder = if folder == root && root.join(CASES).is_dir() { root.join(CASES) } else { folder.to_owned() };
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || entry.path().parent() == Some(root) && NOT_CASES.contains(&&*name))
    };
    let entries: Vec<_> =
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted).collect::<Result<_, _>>()?;
    Ok(entries.into_iter().map(walkdir::DirEntry::into_path).filter(|path| is_script(path)).collect())
}

impl Project {
    /// With no paths, the whole project around the current folder.
    pub fn find(paths: &[PathBuf]) -> Result<Project, Problem> {
        let unreadable =
            |path: &Path, error: &dyn std::fmt::Display| Problem::new(format!("can't read {}", path.display()), error);
        let real = |path: &Path| path.canonicalize().map_err(|error| unreadable(path, &error));
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| real(path)).collect::<Result<_, _>>()?;
        if paths.is_empty() {
            paths.push(root_above(&real(Path::new("."))?).to_owned());
        }
        let root = root_above(&paths[0]);
        let mut files: Vec<String> = Vec::new();
        for path in &paths {
            if root_above(path) != root {
                let message = format!("{} and {} belong to different projects", paths[0].display(), path.display());
                return Err(Problem::new("more than one project", message).help("run each by itself"));
            }
            let scripts = if path.is_dir() {
                scripts_under(path, root).map_err(|error| unreadable(path, &error))?
            } else if is_script(path) {
                vec![path.clone()]
            } else {
                return Err(Problem::new(
                    "not a script",
                    format!("{} is neither a .rhai file nor a folder", path.display()),
                ));
            };
            let names = scripts
                .iter()
                .filter_map(|script| script.strip_prefix(root).ok())
                .map(|name| name.to_string_lossy().into_owned());
            let new: Vec<String> = names.filter(|name| !files.contains(name)).collect();
            files.extend(new);
        }
        Ok(Project { root: Root::new(root).map_err(|error| unreadable(root, &error))?, files })
    }

    pub fn name(&self) -> String {
        self.root.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Keeps `.truetap/` out of git, whether or not the project's own `.gitignore` names it.
    pub fn hide_runs_from_git(&self) -> std::io::Result<()> {
        let path = self.root.path().join(".truetap/.gitignore");
        if path.exists() { Ok(()) } else { write_atomically(&path, |file| file.write_all(b"*\n")) }
    }

    /// Where runs are kept unless they are told otherwise.
    pub fn runs_folder(&self) -> PathBuf {
        self.root.path().join(".truetap/runs")
    }
}
