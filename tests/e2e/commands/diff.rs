//! `truetap diff`, and pictures that can't be trusted.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};
use truetap_tests::Project;

/// A tiny PNG whose header says 60,000 by 60,000.
const BOASTFUL_PNG: &[u8] =
    b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\xea\x60\0\0\xea\x60\x08\x02\0\0\0\x0f\xb0\xe2\x15\
    \0\0\0\x0cIDATx\x9cc\x60\x60\x60\0\0\0\x04\0\x01\xf6\x17\x38U\0\0\0\0IEND\xaeB\x60\x82";

#[test]
fn the_status_says_same_different_or_unreadable() {
    let project = Project::with(&[("notes.png", "not a picture")]);
    let mut picture = RgbImage::from_pixel(40, 30, Rgb([255; 3]));
    picture.save(project.path().join("white.png")).unwrap();
    picture.put_pixel(10, 20, Rgb([0; 3]));
    picture.save(project.path().join("dot.png")).unwrap();

    project.truetap(&["diff", "white.png", "white.png"]).assert_status(0).assert_says("the same");
    project.truetap(&["diff", "white.png", "dot.png", "--max-pixels", "1"]).assert_status(0);
    let different = project.truetap(&["diff", "white.png", "dot.png", "--json", "--out", "marks"]);
    let told: Value = serde_json::from_str(&different.assert_status(1).text).unwrap();
    assert_eq!((&told["same"], &told["changed_pixels"]), (&json!(false), &json!(1)));
    assert_eq!(image::image_dimensions(project.path().join("marks/diff.png")).unwrap(), (40, 30));
    project.truetap(&["diff", "white.png", "notes.png"]).assert_status(2).assert_says("notes.png: not a PNG or JPEG");
    project.truetap(&["diff", "absent.png", "white.png"]).assert_status(2).assert_says("can't read absent.png");
}

#[test]
fn a_picture_that_claims_to_be_huge_is_refused_unread() {
    let project = Project::of_script(
        r#"test("compares", || { open("/page.html"); diff("page"); }); test("next", || assert(true));"#,
    );
    project.run(&["--update"]).assert_status(0);
    let baselines = walkdir::WalkDir::new(project.path().join("baselines")).into_iter().flatten();
    let baseline = baselines.map(walkdir::DirEntry::into_path).find(|path| path.ends_with("page.png")).unwrap();
    let baseline = baseline.to_str().unwrap();
    project.write(baseline, BOASTFUL_PNG);

    project.run(&[]).assert_verdicts(&["broken script_error", "passed"]).assert_says("the picture is 60000x60000");
    project.truetap(&["diff", baseline, baseline]).assert_status(2).assert_says("the picture is 60000x60000");
}
