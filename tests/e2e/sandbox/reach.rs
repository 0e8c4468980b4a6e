//! Every way in which a page can ask a server.

use super::{app, record, replay};

#[test]
fn redirects_bodies_other_origins_and_forms_are_replayed() {
    let project = app(
        "",
        r#"test("asks", || {
            open("/reply?status=302&header=Location:/app.html");
            assert_url("/app.html");
            for words in ["Grüße, squeezed", "Sum 32640", "From afar", "Got 5 stars", "Unreachable", "Picture 3"] {
                assert(words);
            }
            tap("Ask");
            assert("Cookie flavour=mint");
        });"#,
    );
    let (afar, nowhere) = (project.site.url.replace("127.0.0.1", "localhost"), truetap_tests::ClosedPort::hold());
    image::RgbImage::new(3, 2).save(project.path().join("site/dot.png")).unwrap();
    let page = format!(
        r#"<img src=dot.png onload="say(`Picture ${{this.naturalWidth}}`)"><button onclick="ask()">Ask</button><script>
        fetch("/store/zipped").then((it) => it.text()).then(say);
        fetch("/store/bytes").then((it) => it.bytes()).then((it) => say(`Sum ${{it.reduce((a, b) => a + b, 0)}}`));
        fetch("{afar}/store/shared", {{ headers: {{ "x-app": "1" }} }}).then((it) => it.text()).then(say);
        fetch("{}/down").catch(() => say("Unreachable"));
        const body = new FormData();
        body.set("stars", "5");
        body.set("photo", new Blob([new Uint8Array([0, 255, 1])]), "a.bin");
        get("/echo", {{ method: "POST", body }}).then((it) => say(`Got ${{it.body.match(/stars"\s+(\d)/)[1]}} stars`));
        const ask = () => fetch("/reply?header=Set-Cookie:flavour=mint").then(() => say(`Cookie ${{document.cookie}}`));
        </script>"#,
        nowhere.url
    );
    project.write("site/app.html", project.read("site/app.html") + &page);
    record(&project);
    replay(&project).assert_verdicts(&["passed"]);
}

#[test]
fn frames_popups_and_workers_are_replayed() {
    let project = app(
        "",
        r#"test("spreads", || {
            open("/app.html");
            for who in ["Near frame", "Far frame", "Worker", "Shared worker"] { assert(`${who} heard ${who}`); }
            tap("Pop");
            assert("Popup heard Popup");
        });
        test("serves", || {
            open("/offline.html");
            assert("Ready");
            tap("Ask");
            assert("Service worker heard Service worker");
            reload();
            tap("Ask");
            assert("Service worker heard Service worker");
        });"#,
    );
    let afar = project.site.url.replace("127.0.0.1", "localhost");
    let hear = "const hear = async (who) => `${who} heard ${await (await fetch(`/reply?body=${who}`)).text()}`;";
    let helpers = project.read("site/app.html");
    let page = format!(
        r#"<iframe src="/told.html#Near frame"></iframe><iframe src="{afar}/told.html#Far frame"></iframe>
        <a href="/told.html#Popup" target=_blank>Pop</a><script>
        new Worker("/worker.js").onmessage = new SharedWorker("/shared.js").port.onmessage = (it) => say(it.data);
        </script>"#
    );
    project.write("site/app.html", format!("{helpers}{page}"));
    project.write(
        "site/told.html",
        format!("{helpers}<script>{hear} hear(decodeURI(location.hash.slice(1))).then(say)</script>"),
    );
    project.write("site/worker.js", format!("{hear} hear('Worker').then(postMessage)"));
    project.write(
        "site/shared.js",
        format!("{hear} onconnect = async (it) => it.ports[0].postMessage(await hear('Shared worker'))"),
    );
    let offline = r#"<button onclick="navigator.serviceWorker.ready.then((it) => it.active.postMessage(0))">Ask</button><script>
        navigator.serviceWorker.onmessage = (it) => say(it.data);
        navigator.serviceWorker.register("/service.js").then(() => navigator.serviceWorker.ready).then(() => say("Ready"));
        </script>"#;
    project.write("site/offline.html", format!("{helpers}{offline}"));
    let service = "onfetch = (it) => it.respondWith(fetch(it.request));
        oninstall = (it) => it.waitUntil(caches.open('all').then((cache) => cache.add('/page.html')));
        onmessage = async (it) => it.source.postMessage(await hear('Service worker'));";
    project.write("site/service.js", format!("{hear} {service}"));
    record(&project);
    replay(&project).assert_verdicts(&["passed", "passed"]);
}

#[test]
fn links_to_the_recorded_host_lead_to_todays() {
    let project = app("", r#"test("follows", || { open("/app.html"); tap("On"); assert("Welcome"); });"#);
    project.write(
        "site/app.html",
        format!(r#"<a href="{0}/reply?status=302&header=Location:{0}/page.html">On</a>"#, project.site.url),
    );
    record(&project);
    let outcome = replay(&project);
    outcome.assert_verdicts(&["passed"]);
    assert!(!outcome.result.to_string().contains(&project.site.url));
}
