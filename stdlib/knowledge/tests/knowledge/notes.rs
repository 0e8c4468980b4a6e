use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;
use truetap_knowledge::Notes;

fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join("knowledge").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn matched(files: &[(&str, &str)], names: &[&str]) -> Option<String> {
    let (notes, warnings) = Notes::load(project(files).path());
    assert_eq!(warnings, [""; 0]);
    notes.matching(names).map(|note| note.file.replace("knowledge/", ""))
}

#[test]
fn a_note_is_named_by_its_stem_heading_and_front_matter() {
    let body = "```\n# no heading\n```\n# The *Till* #\nText";
    let text = format!("\u{feff}---\nowner: {{a: b}}\nnames: No\npages: [/pay/*, 404]\n---\n{body}\n");
    let files = [("shop/pay.MD", &*text.replace('\n', "\r\n")), ("._pay.md", "x"), ("map.toml", "x")];
    let (notes, warnings) = Notes::load(project(&files).path());
    let [note] = notes.all() else { panic!("{notes:?}") };
    assert_eq!(note.names, ["pay", "The Till", "No", "/pay/*", "404"]);
    assert_eq!((&*note.file, &*note.text, warnings), ("knowledge/shop/pay.MD", body, vec![]));
    assert_eq!(Notes::load(project(&[]).path()).1, [""; 0]);
}

#[test]
fn a_bad_file_is_a_warning_and_costs_no_other_note() {
    let (big, broken) = ("x".repeat((256 << 10) + 1), "---\npages: [a\n---\nText");
    let root = project(&[("big.md", &big), ("broken.md", broken), ("empty.md", ""), ("fine.md", "---\n---\nText")]);
    let (folder, outside) = (root.path().join("knowledge"), project(&[("private.md", "No")]));
    fs::write(folder.join("latin.md"), b"caf\xe9").unwrap();
    symlink(outside.path().join("knowledge/private.md"), folder.join("link.md")).unwrap();
    symlink(outside.path(), folder.join("out")).unwrap();
    symlink(&folder, folder.join("loop")).unwrap();

    let (notes, warnings) = Notes::load(root.path());
    assert_eq!(notes.all().iter().map(|it| &it.text).collect::<Vec<_>>(), [broken, "Text"]);
    for part in ["256 KB", "front matter", "no text", "UTF-8", "link.md\" leaves", "out\" leaves", "folder above"] {
        assert_eq!(warnings.iter().filter(|it| it.contains(part)).count(), 1, "{part}: {warnings:?}");
    }
}

#[test]
fn suffixes_and_brackets_are_set_aside_but_nothing_is_fuzzy() {
    let files = [("checkout.md", "# 结算"), ("cart.md", "# カート"), ("order-history.md", "Text")];
    let english = ["ＣＨＥＣＫ out", "Checkout page", "Checkout (new)", "Checkout | Shop", "Checkout - Shop"];
    for name in english.iter().chain(&["结算页", "结算页面【新】", "/checkout.html", "/%E7%BB%93%E7%AE%97/"])
    {
        assert_eq!(matched(&files, &[name]).as_deref(), Some("checkout.md"), "{name}");
    }
    assert_eq!(matched(&files, &["ｶｰﾄ画面"]).unwrap(), "cart.md");
    assert_eq!(matched(&files, &["Order history"]).unwrap(), "order-history.md");
    for name in ["Checkouts", "Chekout", "Checkout help", "/checkout/done", "/admin/checkout", "(new)", "/", ""] {
        assert_eq!(matched(&files, &[name]), None, "{name}");
    }
}

#[test]
fn the_best_fit_wins_and_a_tie_gives_none() {
    let files = [("a.md", "# Cart"), ("b.md", "# Pay"), ("c.md", "# Cart page")];
    assert_eq!(matched(&files, &["Pay", "Cart"]).unwrap(), "b.md");
    assert_eq!(matched(&files, &["/pay.html", "Cart"]).unwrap(), "a.md");
    assert_eq!(matched(&files, &["Cart (2)", "Pay page"]), None);
    assert_eq!(matched(&[("a/cart.md", "A"), ("b/cart.md", "B")], &["Cart"]), None);

    let files = [("a.md", "---\npages: /p/*\n---\nA"), ("b.md", "---\npages: /p/*/edit\n---\nB"), ("c.md", "# /p/new")];
    for (path, file) in [("/p/1", "a.md"), ("/p/1/edit", "b.md"), ("/p/new", "c.md")] {
        assert_eq!(matched(&files, &[path]).unwrap(), file);
    }
}

#[test]
fn names_that_differ_in_what_is_set_aside_do_not_match() {
    let files = [("a.md", "# Shop | Cart"), ("b.md", "# Orders (buyer)")];
    assert_eq!(matched(&files, &["Shop | Login", "Orders (seller)"]), None);
    assert_eq!(matched(&files, &["Orders (buyer) | Shop"]).unwrap(), "b.md");
}
