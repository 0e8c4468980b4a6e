//! The REPL in a terminal.

use rustix::process::Signal;
use truetap_tests::Dialogue;

use super::{entry_to, repl_command, shop};

/// The editor asks for this whenever it begins to read keys.
const READY: &str = "\x1b[?2004h";
const UP: &str = "\x1b[A";

#[test]
fn lines_are_completed_coloured_continued_and_remembered() {
    let project = shop();
    let mut terminal = Dialogue::in_terminal(repl_command(&project));
    terminal.hear(READY);
    terminal.type_keys("ta\t").hear("\x1b[36mtap\x1b[0m(");
    terminal.type_keys("\"Remove in the row with R\t").hear("\x1b[32m\"Remove in the row with Red lamp\"");
    terminal.type_keys(")\r").hear("button \"Remove\"");

    terminal.hear(READY);
    terminal.type_keys("if visible(\"Lamp removed\") {\r6 * 7\r}\r").hear("= 42");
    terminal.hear(READY);
    terminal.type_keys("half a li\x03").hear(READY);
    terminal.type_keys("\x04");
    project.outcome(terminal.finish()).assert_status(0);

    let mut terminal = Dialogue::in_terminal(repl_command(&project));
    terminal.hear(READY);
    terminal.type_keys(UP).hear("Lamp removed");
    terminal.type_keys("\x03").hear(READY);
    terminal.type_keys(":quit\r");
    project.outcome(terminal.finish()).assert_status(0);
}

#[test]
fn a_reload_is_told_above_a_half_typed_line_and_ctrl_c_stops_only_a_running_one() {
    let project = shop();
    let mut terminal = Dialogue::in_terminal(repl_command(&project));
    terminal.hear(READY);
    terminal.type_keys("go_to(\"st\t").hear("start");
    project.write("adapt/paths.rhai", entry_to("two"));
    terminal.hear("Reloaded adapt/paths.rhai");
    terminal.type_keys(")\r").hear("two.html");

    terminal.hear(READY);
    terminal.type_keys("http(\"GET\", \"/reply?ms=100000\")\r");
    project.site.wait_for("GET /reply?ms=100000");
    terminal.signal(Signal::INT).hear("cancelled");
    terminal.hear(READY);
    terminal.type_keys("text_of(#{ role: \"heading\" })\r").hear("= \"Page two\"");
    terminal.hear(READY);
    terminal.signal(Signal::TERM);
    project.outcome(terminal.finish()).assert_status(0);
}
