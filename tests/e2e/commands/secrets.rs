//! Secrets: masked wherever they turn up, and excluding only the cases that need a missing one.

use truetap_tests::Project;
use walkdir::WalkDir;

/// Each spelling of the secrets below keeps one of these; the last is part of the password in Base64.
const TELLTALES: [&str; 5] = ["quokka", "wombat", "numbat", "bilby", "cXVva2th"];

#[test]
fn no_secret_reaches_the_terminal_or_any_file() {
    let project = Project::of_script(
        r#"let password = secret("SHOP_PASSWORD");
        test(`signs in with ${password}`, #{ tags: [password] }, || {
            step(password, || open("/leaky.html"));
            fill("Password", password);
            tap("Sign in");
            assert_request("GET /absent*");
            print(password);
            print(http("GET", "/echo", #{ headers: #{ Authorization: "Bearer " + "wom" + "bat-token" } }).body);
            print("wom" + "bat-token");
            print(http("GET", "/reply?header=set-cookie:session=" + "bil" + "by-1").headers);
            assert_eq(text_of(#{ css: "p" }), "nothing");
        });
        test("throws", || throw password);
        test("is skipped", #{ skip: password }, || {});"#,
    );
    project.write(
        "site/leaky.html",
        r#"<label>Password <input type=password></label><p></p>
        <button onclick="const typed = document.querySelector('input').value;
            document.querySelector('p').textContent = typed;
            console.error(typed, btoa(typed), JSON.stringify(typed));
            fetch(location.origin + '/absent?' + new URLSearchParams({ typed }) + '&again=' + encodeURIComponent(typed));
            throw new Error(typed)">Sign in</button>"#,
    );
    let base_url = project.site.url.replace("//", "//tester:numbat-9@");
    let truetap = |arguments: &[&str]| {
        project.outcome(project.command(arguments).env("SHOP_PASSWORD", "quokka \"&<7>\"").output().unwrap())
    };
    let run = truetap(&["run", "--out", "out", "--base-url", &base_url]);
    run.assert_verdicts(&["failed assertion", "broken script_error", "excluded skipped"]);
    assert_eq!(run.names()[0], "signs in with •••");
    assert_eq!(run.cases()[0]["message"], r#""•••" is not "nothing""#);

    let files = WalkDir::new(project.path().join("out")).into_iter().flatten().filter(|entry| entry.path().is_file());
    let written = files.map(|file| String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned());
    for text in written.chain([run.text, truetap(&["list"]).text, truetap(&["list", "--json"]).text]) {
        for telltale in TELLTALES {
            // A short word may turn up by chance in a picture's Base64.
            let leak = text.lines().filter(|line| !line.contains(";base64,")).find(|line| line.contains(telltale));
            assert_eq!(leak, None);
        }
    }
}

#[test]
fn a_missing_secret_stops_only_the_cases_that_need_it() {
    let project = Project::of_script(
        r#"
        import "lib/staff" as staff;
        let token = `Bearer ${secret("UNSET_TOKEN")}`;
        fn sign_in() { fill("Note", secret("UNSET_PASSWORD")); }
        test("needs none", || assert(true));
        test("captures one", || print(token));
        test("asks for one", || step("signing in", || sign_in()));
        test("row", #{ data: ["guest", token] }, |row| assert(true));
        test("might ask", || { if false { sign_in(); } assert(true); });
        test("turns out to ask", || { if true { sign_in(); } });
        test("uses a module's", || open(`/page.html?${staff::PIN}`));
        "#,
    );
    project.write("lib/staff.rhai", r#"export const PIN = secret("UNSET_PIN");"#);
    project.write("cases/with_hook.rhai", r#"test("hooked", || {}); before_each(|| secret("UNSET_PASSWORD"));"#);
    let (excluded, broken) = ("excluded precondition", "broken precondition");
    project
        .run(&[])
        .assert_verdicts(&["passed", excluded, excluded, "passed", excluded, "passed", broken, broken, excluded])
        .assert_says("the secret UNSET_TOKEN is not set")
        .assert_says("the secret UNSET_PIN is not set")
        .assert_status(3);
    assert!(project.site.requests().is_empty());
}
