//! A real endpoint, for `make test-model`.

use truetap_tests::Project;

#[test]
#[ignore = "needs TRUETAP_MODEL_URL and TRUETAP_MODEL"]
fn a_real_model_causes_no_wrong_tap_and_no_false_pass() {
    let project = Project::of_script("");
    let model = || std::env::vars().filter(|(name, _)| name.starts_with("TRUETAP_") && name.contains("MODEL"));
    let report = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("model");
    project.write(
        "truetap.toml",
        format!("[model]\ntimeout_ms = 600000\n{}", std::env::var("MODEL_SETTINGS").unwrap_or_default()),
    );
    for arguments in [&["doctor"][..], &["eval", "--out", report.to_str().unwrap()]] {
        let outcome = project.outcome(project.command(arguments).envs(model()).output().unwrap());
        println!("{}", outcome.text);
        outcome.assert_status(0);
    }
}
