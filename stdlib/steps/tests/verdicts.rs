//! Steps over declared screens, from the first to the verdict.

use std::time::Duration;

use truetap_driver::fake::{FakePlatform, Node, block};
use truetap_driver::{Pending, Profile, Role, State};
use truetap_evidence::{CaseRecord, Reason};
use truetap_steps::{Setup, Tester};
use truetap_types::{Action, Check, FindingKind, Root, Site, Step, Target, Touch};

/// A button above a line of words, for each screen in turn.
fn showing(lines: &[&str]) -> FakePlatform {
    FakePlatform::new(lines.iter().map(|words| vec![button(), block(Role::Generic).text(words)]).collect())
}

fn button() -> Node {
    block(Role::Button).text("Save").at([0, 0, 80, 20])
}

fn tap(label: &str) -> Action {
    Action::Touch { touch: Touch::Tap, target: Target::Words(label.into()), allow_dead: false }
}

fn assert(words: &str) -> Action {
    Action::Check(Check::Words { words: words.into(), within: None, fresh: false })
}

fn assert_not(words: &str) -> Action {
    Action::Check(Check::NoWords { words: words.into(), within: None, ocr: false })
}

/// Opens the first screen and runs every step, as a script that catches failures would.
async fn run(platform: &FakePlatform, actions: impl IntoIterator<Item = Action>) -> CaseRecord {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::new(Root::new(folder.path()).unwrap(), folder.path().into());
    setup.timeout = Duration::from_millis(30);
    let (mut tester, _) = Tester::open(platform, Profile::default(), setup).await.unwrap();
    for action in [Action::Reload].into_iter().chain(actions) {
        let (kind, title) = (String::new(), format!("{action:?}"));
        let step = Step { kind, title, site: Site::default(), action, timeout_ms: None, optional: false };
        let _ = tester.run(&step, &[]).await;
    }
    tester.finish().await.conclude().0
}

fn findings(case: &CaseRecord) -> Vec<FindingKind> {
    case.findings.iter().map(|finding| finding.kind).collect()
}

#[tokio::test]
async fn words_that_a_tap_brings_or_takes_away_make_a_pass() {
    for check in [assert("Saved"), assert_not("Draft")] {
        let case = run(&showing(&["Draft", "Saved"]), [tap("Save"), check]).await;
        assert_eq!((case.reason, findings(&case)), (None, vec![]));
    }
}

#[tokio::test]
async fn words_that_were_there_all_along_pass_weakly() {
    let case = run(&showing(&["Draft 1", "Draft 2"]), [tap("Save"), assert("Draft")]).await;
    assert_eq!((case.reason, findings(&case)), (None, vec![FindingKind::WeakAssertion]));
}

#[tokio::test]
async fn while_work_is_under_way_only_words_that_appear_are_believed() {
    let platform = showing(&["Draft 1", "Draft 2"]);
    platform.pending.lock().push(Pending::Transition);
    let refuted = Some(Reason::Assertion);
    for (check, reason) in [(assert("Draft 2"), None), (assert("Draft"), refuted), (assert_not("Draft 1"), refuted)] {
        assert_eq!(run(&platform, [tap("Save"), check]).await.reason, reason);
    }
}

#[tokio::test]
async fn the_absence_of_words_never_seen_is_no_assertion() {
    let case = run(&showing(&["Draft", "Saved"]), [tap("Save"), assert_not("Error")]).await;
    assert_eq!(case.reason, Some(Reason::NoAssertion));
}

#[tokio::test]
async fn a_failure_stands_whatever_holds_after_it() {
    let platform = showing(&["Draft"]);
    assert_eq!(run(&platform, [tap("Publish"), assert("Draft")]).await.reason, Some(Reason::TargetMissing));
    assert!(platform.gestures.lock().is_empty());
}

#[tokio::test]
async fn a_tap_that_changes_nothing_is_dead() {
    let case = run(&showing(&["Draft", "Draft"]), [assert("Draft"), tap("Save")]).await;
    assert_eq!((case.reason, findings(&case)), (Some(Reason::DeadTap), vec![FindingKind::DeadTap]));
}

#[tokio::test]
async fn an_editors_contents_are_not_words() {
    let editor = block(Role::TextBox).state(State::EDITABLE).child(block(Role::Generic).text("Hello"));
    assert_eq!(run(&FakePlatform::new(vec![vec![editor]]), [assert("Hello")]).await.reason, Some(Reason::Assertion));
}

#[tokio::test]
async fn a_capability_that_the_device_lacks_is_unsupported() {
    assert_eq!(run(&showing(&["Draft"]), [Action::Js("1".into())]).await.reason, Some(Reason::Unsupported));
}
