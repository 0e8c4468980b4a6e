//! Merging shards.

use std::path::PathBuf;

use tempfile::TempDir;
use truetap_evidence::Verdict;
use truetap_report::{ExitStatus, ReportError, RunResult, merge};

use crate::sample::{assert_has, case, paint, read, run_of, with_frames, write_into};

struct Workspace(TempDir);

impl Workspace {
    fn new() -> Workspace {
        Workspace(TempDir::new().unwrap())
    }

    fn out(&self) -> PathBuf {
        self.0.path().join("merged")
    }

    /// A run of passed cases. Every run calls its frame by the same name.
    fn run(&self, name: &str, shard: Option<&str>, orders: &[usize]) -> PathBuf {
        let folder = self.0.path().join(name);
        let mut run = run_of(orders.iter().map(|&order| with_frames(case(order, None), &["frames/1.png"])));
        run.info.shard = shard.map(|shard| shard.parse().unwrap());
        paint(&folder, "frames/1.png", orders[0] as u8);
        write_into(&folder, &run);
        folder
    }
}

#[test]
fn shards_become_one_run_and_each_keeps_its_own_pictures() {
    let work = Workspace::new();
    let shards = [work.run("b", Some("2/2"), &[1]), work.run("a", Some("1/2"), &[0, 2])];
    let (run, warnings) = merge(&shards, &work.out()).unwrap();

    assert_eq!(warnings, [""; 0]);
    assert_eq!(run.cases.iter().map(|case| &case.name).collect::<Vec<_>>(), ["case 0", "case 1", "case 2"]);
    assert_eq!((run.info.shard, run.info.workers, run.exit_status(&[], &[])), (None, 4, ExitStatus::Passed));
    assert_eq!(RunResult::load(&work.out()).unwrap(), run);
    let grey = |index: usize| {
        let path = &run.cases[index].steps[0].frame.as_ref().unwrap().path;
        image::open(work.out().join(path)).unwrap().into_luma8()[(0, 0)].0[0]
    };
    assert_eq!([0, 1, 2].map(grey), [0, 1, 0]);
    assert_eq!(read(work.out(), "report.html").matches("data:image/png;base64,").count(), 2);
}

#[test]
fn a_missing_shard_is_never_green_even_when_merged_again() {
    let work = Workspace::new();
    let shards = [work.run("a", Some("1/3"), &[0]), work.run("c", Some("3/3"), &[2])];
    let (run, warnings) = merge(&shards, &work.out()).unwrap();

    assert_eq!(warnings, ["shard 2/3 is missing, so the run is incomplete"]);
    assert_eq!(run.exit_status(&Verdict::ALL, &[]), ExitStatus::Inconclusive);
    assert_has(&read(work.out(), "junit.xml"), &["errors=\"1\"", "the results of shard 2/3 were not merged"]);
    let (again, _) = merge(&[work.out()], &work.0.path().join("again")).unwrap();
    assert_eq!(again.exit_status(&[], &[]), ExitStatus::Inconclusive);
}

#[test]
fn runs_that_are_not_parts_of_one_are_refused_and_nothing_is_written() {
    let work = Workspace::new();
    let first = work.run("a", Some("1/2"), &[0]);
    for (other, words) in [
        (work.run("same-shard", Some("1/2"), &[1]), "both hold shard 1/2"),
        (work.run("same-case", Some("2/2"), &[0]), "both hold the case \"case 0\""),
        (work.run("thirds", Some("2/3"), &[1]), "not split into the same number of shards"),
        (work.run("whole", None, &[1]), "not split into the same number of shards"),
    ] {
        assert_has(&merge(&[first.clone(), other], &work.out()).unwrap_err().to_string(), &[words]);
    }
    assert!(matches!(merge(&[], &work.out()), Err(ReportError::NothingToMerge)));
    assert!(matches!(merge(std::slice::from_ref(&first), &first), Err(ReportError::MergeIntoInput(_))));
    assert!(!work.out().exists());
}

#[test]
fn whole_runs_are_put_one_after_another_but_not_twice() {
    let work = Workspace::new();
    let (first, second) = (work.run("a", None, &[5]), work.run("b", None, &[1]));
    let (run, _) = merge(&[first.clone(), second], &work.out()).unwrap();
    assert_eq!(run.cases.iter().map(|case| &case.name).collect::<Vec<_>>(), ["case 5", "case 1"]);
    assert!(matches!(merge(&[first.clone(), first], &work.out()), Err(ReportError::RepeatedCase { .. })));
}

#[test]
fn lost_pictures_and_differing_environments_are_warnings() {
    let work = Workspace::new();
    let shards = [work.run("a", Some("1/2"), &[0]), work.run("b", Some("2/2"), &[1])];
    let mut second = RunResult::load(&shards[1]).unwrap();
    second.info.env = Some("staging".into());
    second.info.started_at = "2026-03-02T10:00:00+09:00".into();
    write_into(&shards[1], &second);
    std::fs::remove_file(shards[0].join("frames/1.png")).unwrap();

    let (run, warnings) = merge(&shards, &work.out()).unwrap();
    assert_has(&warnings.join("\n"), &["differ in environment: none and \"staging\"", "lacks 1 picture"]);
    assert_eq!(run.info.started_at, second.info.started_at);
}
