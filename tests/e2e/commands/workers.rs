//! Workers, `serial` and shards.

use truetap_tests::Project;

#[test]
fn one_worker_keeps_file_order_and_gives_each_case_fresh_storage() {
    let visit = |name: &str| {
        format!(
            r#"test("{name}", || {{
                open("/page.html?{name}");
                assert_eq(js("document.cookie + localStorage.length"), "0");
                js("document.cookie = 'seen=1', localStorage.seen = 1");
            }});"#
        )
    };
    let project = Project::of_script(&(visit("z") + &visit("y")));
    project.write("cases/a/first.rhai", visit("x"));
    project.run(&["--workers", "1"]).assert_status(0);
    let pages: Vec<_> = project.site.requests().into_iter().filter(|request| request.contains('?')).collect();
    assert_eq!(pages, ["GET /page.html?x", "GET /page.html?z", "GET /page.html?y"]);
}

#[test]
fn cases_run_side_by_side_except_a_serial_one() {
    // Neither of a pair can end until the other has begun.
    let project = Project::of_script(
        r#"
        fn mark(word) { http("GET", `/reply?${word}`); }
        fn meet(word) {
            mark(word);
            while http("GET", "/log").json.filter(|request| request.ends_with(word)).len() < 2 { wait(50); }
            mark("parted");
            assert(true);
        }
        test("early", #{ data: [1, 2] }, |row| meet("early"));
        test("alone", #{ serial: true }, || { mark("alone"); wait(500); mark("alone"); assert(true); });
        test("late", #{ data: [1, 2] }, |row| meet("late"));
        "#,
    );
    project.run(&["--workers", "3"]).assert_status(0);
    let words = ["early", "early", "parted", "parted", "alone", "alone", "late", "late", "parted", "parted"];
    assert_eq!(project.site.requests(), words.map(|word| format!("GET /reply?{word}")));
}

#[test]
fn shards_share_out_the_cases_and_merge_into_the_whole_run() {
    let project = Project::of_script(
        r#"
        test("opens", || { open("/page.html"); assert("Welcome"); });
        test("fails", || { open("/page.html"); assert(false); });
        "#,
    );
    for (shard, out, status) in [("1/3", "one", 0), ("2/3", "two", 1), ("3/3", "three", 0)] {
        project
            .truetap(&["run", "--base-url", &project.site.url, "--shard", shard, "--out", out])
            .assert_status(status);
    }
    let merge = |runs: &[&str]| project.truetap(&[&["report", "--merge", "--out", "out"], runs].concat());
    let whole = merge(&["three", "two", "one"]);
    whole.assert_status(1).assert_verdicts(&["passed", "failed assertion"]);
    let frame = whole.cases()[1]["steps"][1]["frame"]["path"].as_str().unwrap();
    assert!(project.path().join("out").join(frame).is_file());

    merge(&["one", "three"]).assert_status(3).assert_says("shard 2/3 is missing");
    merge(&["one", "one"]).assert_status(2).assert_says("1/3");
}
