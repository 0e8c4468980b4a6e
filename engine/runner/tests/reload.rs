//! Hot reload against a real folder, with no browser.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use truetap_runner::{Live, Plan, Project, Reload, Request};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watched {
    live: Live,
    told: Receiver<Reload>,
    root: PathBuf,
    _folder: tempfile::TempDir,
}

fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn entry(name: &str) -> String {
    format!("entry({name:?}, || {{}});")
}

impl Watched {
    fn with(files: &[(&str, &str)]) -> Watched {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("project");
        write(&root.join("truetap.toml"), "retries = 2");
        files.iter().for_each(|(name, text)| write(&root.join(name), text));
        let request = Request::new(Project::find(std::slice::from_ref(&root)).unwrap());
        let (tell, told) = channel();
        let plan = Plan::load(&request).unwrap();
        let live = Live::start(request, plan, move |reload| drop(tell.send(reload.clone()))).unwrap();
        Watched { live, told, root, _folder: folder }
    }

    /// Saves at once, as by a rename, and returns what became of that.
    fn save(&self, name: &str, text: &str) -> Reload {
        truetap_types::write_atomically(&self.root.join(name), |file| file.write_all(text.as_bytes())).unwrap();
        self.told.recv_timeout(PATIENCE).unwrap()
    }

    fn entries(&self) -> String {
        self.live.plan().library.entry_names().join(" ")
    }

    fn await_entries(&self, names: &str) {
        while self.entries() != names {
            self.told.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("{names} never came"));
        }
    }
}

#[test]
fn a_save_is_heard_however_the_editor_makes_it() {
    let watched = Watched::with(&[("adapt/a.rhai", &entry("first"))]);
    let (root, file) = (&watched.root, watched.root.join("adapt/a.rhai"));
    write(&file, &entry("in place"));
    watched.await_entries("in place");
    watched.save("adapt/a.rhai", &entry("renamed over"));
    watched.await_entries("renamed over");

    for (replaced, path) in [(root.join("adapt"), "a.rhai"), (root.clone(), "adapt/a.rhai")] {
        let (new, old) = (root.with_file_name("new"), root.with_file_name("old"));
        write(&new.join(path), &entry("new folder"));
        std::fs::rename(&replaced, &old).and_then(|()| std::fs::rename(&new, &replaced)).unwrap();
        std::fs::remove_dir_all(old).unwrap();
        watched.await_entries("new folder");
        write(&file, &entry("in the new folder"));
        watched.await_entries("in the new folder");
    }

    std::fs::remove_dir_all(root.join("adapt")).unwrap();
    watched.await_entries("");
    write(&root.join("adapt/deep/er.rhai"), &entry("made anew"));
    watched.await_entries("made anew");
}

#[test]
fn a_broken_file_keeps_its_last_good_version_while_others_change() {
    let watched = Watched::with(&[("adapt/a.rhai", &entry("a")), ("adapt/b.rhai", &entry("b"))]);
    let refused = watched.save("adapt/a.rhai", "\nentry(\"a2\", || {}");
    assert_eq!(
        (refused.problems[0].excerpt.as_ref().unwrap().site.line, refused.kept),
        (2, vec!["adapt/a.rhai".into()])
    );
    let applied = watched.save("adapt/b.rhai", &entry("b2")).applied;
    assert_eq!((applied[0].0.as_str(), watched.entries().as_str()), ("adapt/b.rhai", "a b2"));

    assert!(watched.save("truetap.toml", "retries = many").kept.contains(&"truetap.toml".to_owned()));
    assert_eq!(watched.live.plan().settings.retries, 2);
    watched.save("truetap.toml", "retries = 3");
    watched.save("adapt/a.rhai", &entry("a2"));
    assert_eq!((watched.entries().as_str(), watched.live.kept_files()), ("a2 b2", vec![]));
}

#[test]
fn an_entry_moved_between_two_files_applies_once_both_are_saved() {
    let watched = Watched::with(&[("adapt/a.rhai", &entry("moved"))]);
    let twice = watched.save("adapt/b.rhai", &[entry("moved"), entry("more")].concat());
    assert!(twice.problems[0].message.contains("adapt/a.rhai:1 and adapt/b.rhai:1"), "{twice:?}");
    assert_eq!(watched.entries(), "moved");
    watched.save("adapt/a.rhai", &entry("other"));
    assert_eq!(watched.entries(), "more moved other");
}

#[test]
fn a_module_or_a_data_file_that_breaks_its_users_is_held_back() {
    let script = r#"import "lib/a" as a; test("t", #{ data: "data/rows.csv" }, |row| {});"#;
    let watched =
        Watched::with(&[("cases/t.rhai", script), ("lib/a.rhai", "fn f() {}"), ("data/rows.csv", "town\nOslo")]);
    assert!(watched.save("lib/a.rhai", "import \"lib/a\";").problems[0].message.contains("in a circle"));
    watched.save("data/rows.csv", "town\nOslo\nLyon");
    assert_eq!(watched.save("data/rows.csv", "town,town\n1,2").kept.len(), 2);
    let plan = watched.live.plan();
    assert!(plan.cases.len() == 2 && plan.problems.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_saves_leave_no_old_version_and_no_more_watches() {
    use std::os::unix::fs::MetadataExt;

    let watched = Watched::with(&[("adapt/a.rhai", &entry("0"))]);
    // Other tests share this process, so only the watches on this project's root are counted.
    let mark = format!(" ino:{:x} ", watched.root.metadata().unwrap().ino());
    let watches = || {
        let descriptors = std::fs::read_dir("/proc/self/fdinfo").unwrap().flatten();
        let about = descriptors.filter_map(|it| std::fs::read_to_string(it.path()).ok());
        about.filter(|it| it.contains(&mark)).map(|it| it.matches("inotify wd").count()).sum::<usize>()
    };
    let (at_first, mut versions) = (watches(), Vec::new());
    for save in 1..=1000 {
        versions.push(Arc::downgrade(&watched.live.plan().library));
        if save % 100 == 0 {
            std::fs::rename(watched.root.join("adapt"), watched.root.with_file_name(format!("old-{save}"))).unwrap();
        }
        write(&watched.root.join("adapt/a.rhai"), &entry(&save.to_string()));
        watched.live.refresh();
        assert_eq!(watched.entries(), save.to_string());
    }
    write(&watched.root.join("adapt/a.rhai"), &entry("last"));
    watched.await_entries("last");
    // A watcher that has been dropped ends on a thread of its own.
    let began = std::time::Instant::now();
    while watches() != at_first && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!((at_first, watches()), (3, 3));
    assert_eq!(versions.iter().filter(|version| version.strong_count() > 0).count(), 0);
}

#[test]
fn a_sound_save_applies_though_a_module_that_it_imports_is_held_back() {
    let script = r#"import "lib/a" as a; test("old", || {});"#;
    let watched = Watched::with(&[("cases/t.rhai", script), ("lib/a.rhai", "fn f() {}")]);
    watched.save("lib/a.rhai", "fn f() {");
    assert_eq!(watched.save("cases/t.rhai", &script.replace("old", "new")).kept, ["lib/a.rhai"]);
    assert_eq!(watched.live.plan().cases[0].name, "new");
}

#[test]
fn a_refused_save_applies_when_the_file_that_it_lacked_comes() {
    let watched = Watched::with(&[("cases/t.rhai", r#"test("t", || {});"#)]);
    let refused = watched.save("cases/t.rhai", r#"test("t", #{ data: "sheets/.new/rows.csv" }, |row| {});"#);
    assert_eq!(refused.kept, ["cases/t.rhai"]);
    assert!(watched.save("sheets/.new/rows.csv", "town\nOslo\nLyon").kept.is_empty());
    assert_eq!(watched.live.plan().cases.len(), 2);
}

#[test]
fn a_file_with_no_good_version_is_not_held_back() {
    let wrong = r#"test("wrong", #{ tagz: 1 }, || {});"#;
    let watched = Watched::with(&[("cases/a.rhai", wrong)]);
    assert!(watched.save("cases/a.rhai", &format!("test(\"added\", || {{}});\n{wrong}")).kept.is_empty());
    let new = watched.save("cases/b.rhai", "test(");
    assert!(new.kept.is_empty() && new.problems.len() == 1, "{new:?}");
    let plan = watched.live.plan();
    assert!(plan.cases.len() == 3 && plan.lacks_a_script());
}

#[cfg(unix)]
#[test]
fn a_save_behind_a_link_is_heard() {
    let watched = Watched::with(&[("adapt/a.rhai", ""), ("common/real.rhai", &entry("first"))]);
    std::os::unix::fs::symlink("../common/real.rhai", watched.root.join("adapt/link.rhai")).unwrap();
    watched.await_entries("first");
    for name in ["second", "third"] {
        write(&watched.root.join("common/real.rhai"), &entry(name));
        watched.await_entries(name);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_followed_unless_it_leads_back() {
    let watched = Watched::with(&[("adapt/a.rhai", ""), ("common/b.rhai", &entry("b"))]);
    for (end, link) in [("..", "adapt/up"), (".", "adapt/again"), ("../common", "adapt/common")] {
        std::os::unix::fs::symlink(end, watched.root.join(link)).unwrap();
    }
    watched.await_entries("b");
    write(&watched.root.join("common/c.rhai"), &entry("c"));
    watched.await_entries("b c");
    assert!(watched.live.plan().problems.is_empty());
}
