//! Sockets, server-sent events and long polls.

use super::{app, edit, record, replay, served};

const LIVE: &str = r#"
<label>Message <input id=message></label><button onclick="send()">Send</button>
<button onclick="post('/store/cart', { name: 'mug' })">Buy</button>
<script>
const socket = new WebSocket(location.origin.replace("http", "ws") + "/store/live", ["chat"]);
let id;
const send = () => socket.send(JSON.stringify({ id: (id = crypto.randomUUID()), text: message.value }));
socket.onmessage = ({ data }) => {
  const heard = JSON.parse(data);
  say(`${heard.id ? (heard.id === id ? "Answer" : "Stray") : "Socket " + socket.protocol} ${heard.text}`);
};
socket.onclose = () => say("Socket closed");
const events = new EventSource("/store/events");
events.onmessage = ({ data }) => say(`Event ${data}`);
events.addEventListener("price", ({ data, lastEventId }) => say(`Price ${JSON.parse(data).now} as ${lastEventId}`));
</script>"#;

#[test]
fn recorded_messages_come_again_in_their_turn() {
    let project = app(
        LIVE,
        r#"test("listens", || {
            open("/app.html");
            assert("Socket chat Connected");
            assert("Event Listening");
            fill("Message", "hello");
            assert_not("HELLO");
            tap("Send");
            assert("Answer HELLO");
            assert_not("Sold mug");
            tap("Buy");
            assert("Socket chat Sold mug");
            assert("Event Sold mug");
        });"#,
    );
    record(&project);
    let outcome = replay(&project);
    assert_eq!(served(&outcome.assert_verdicts(&["passed"]).cases()[0], "/store/live"), ["replayed"]);
    edit(&project, r#""Message", "hello""#, r#""Message", "goodbye""#);
    edit(&project, r#""Answer HELLO""#, r#""Answer HELLO", #{ timeout_ms: 1500 }"#);
    replay(&project).assert_verdicts(&["uncertain replay_miss"]).assert_says(r#"is "goodbye", and was "hello""#);
}

#[test]
fn a_long_poll_is_answered_in_the_step_that_answered_it() {
    let project = app(
        r#"<button onclick="post('/store/cart', { name: 'mug' })">Buy</button>
        <script>fetch("/store/poll").then((it) => it.text()).then(say)</script>"#,
        r#"test("polls", || { open("/app.html"); wait(300); assert_not("Sold mug"); tap("Buy"); assert("Sold mug"); });"#,
    );
    project.write("truetap.toml", "timeout_ms = 60000\nignore_requests = [\"/store/poll\"]");
    record(&project);
    replay(&project).assert_verdicts(&["passed"]);
}

#[test]
fn mocks_speak_first_answer_and_emit() {
    let project = app(
        LIVE,
        r#"test("mocked", || {
            mock("WS /store/live", |sent| #{ messages: [#{ id: sent.json.id, text: sent.json.text + "!" }], close: sent.json.text == "bye" },
                #{ messages: [#{ text: "Welcome" }] });
            mock("/store/events", #{ events: ["one", #{ event: "price", id: 7, data: #{ now: 3 } }], every_ms: 10 });
            open("/app.html");
            for words in ["Socket chat Welcome", "Event one", "Price 3 as 7"] { assert(words); }
            emit("/store/live", #{ text: "Pushed" });
            emit("/store/events", "two\nlines");
            assert("Socket chat Pushed");
            assert("Event two lines");
            fill("Message", "bye");
            tap("Send");
            assert("Answer bye!");
            assert("Socket closed");
        });
        test("refused", || { mock("WS /store/*", #{ abort: true }); open("/app.html"); assert("Socket closed"); assert("Event Listening"); });
        test("left alone", || { mock("/store/*", |it| #{ events: [] }); open("/app.html"); assert("Socket chat Connected"); });
        test("nobody listens", || { open("/page.html"); emit("/store/live", "x", #{ timeout_ms: 200 }); });
        test("no socket's pattern", || { mock("/store/live", #{ messages: [] }); });"#,
    );
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["passed", "passed", "passed", "failed target_missing", "broken script_error"]);
    outcome.assert_says("a socket's pattern starts with WS");
    assert_eq!(served(&outcome.cases()[0], "/store/live"), ["mocked"]);
    assert_eq!(project.site.requests().iter().filter(|it| it.contains("/store/live")).count(), 1);
}
