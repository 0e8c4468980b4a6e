//! The commands that stay running: the REPL, and `run --watch`.

mod pausing;
mod repl;
mod terminal;
mod watch;

use truetap_tests::{Dialogue, Project};

const SHELF: &str = r#"<h1>Shelf</h1><label>Note <input></label><p id=said></p>
    <ul><li>Blue mug <button onclick="said.textContent = 'Mug removed'">Remove</button>
    <li>Red lamp <button onclick="said.textContent = 'Lamp removed'">Remove</button></ul>
    <button onclick="said.textContent = 'Saved'">Save</button> <button>Save and add another</button>
    <button class=cart onclick="said.textContent = 'Cart opened'"></button>
    <button onclick="fetch('/echo', { method: 'POST' }).then(() => said.textContent = 'Ordered')">Order</button>"#;

fn entry_to(page: &str) -> String {
    format!("// Paths\nentry(\"start\", || open(\"/{page}.html\"));\n")
}

/// Three pages, and an entry that leads to the first.
fn shop() -> Project {
    let project = Project::of_script("");
    project.write("site/shelf.html", SHELF);
    project.write("site/one.html", "<h1>Page one</h1>");
    project.write("site/two.html", "<h1>Page two</h1>");
    project.write("adapt/paths.rhai", entry_to("one"));
    project
}

fn repl_command(project: &Project) -> std::process::Command {
    project.command(&["repl", "/shelf.html", "--base-url", &project.site.url])
}

fn repl(project: &Project) -> Dialogue {
    Dialogue::through_pipes(repl_command(project))
}
