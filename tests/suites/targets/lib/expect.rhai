// A tap on the target reaches what the page names so.
fn taps(target, name) {
    tap(target, #{ allow_dead: true });
    assert_eq(js("lastReached()"), name);
}

// The target names nothing that could be tapped.
fn misses(target) {
    tap(target, #{ allow_dead: true, optional: true, timeout_ms: 150 });
    assert_eq(js("lastReached()"), "nothing");
}

fn fills(target, id) {
    let text = `to ${id}`;
    fill(target, text);
    assert_eq(js(`document.getElementById("${id}").value`), text);
}

fn ticks(target, id) {
    tick(target);
    assert(#{ id: id }, #{ checked: true });
}

fn chooses(target, option, name) {
    choose(target, option);
    assert_eq(js("lastReached()"), name);
}
