//! The server's part in a recorded socket.

use truetap_driver::{Message, Request, Speaker};
use truetap_recording::{Conversation, Cue, Known, Making, Said};

use super::{THEN_MS, entries, player_of};

/// Each recorded line is its step, `>` for the app or `<` for the server, and its text. Today's are `step` or what the
/// app sends. Returns what the server says at first and after each.
fn talk(recorded: &[&str], today: &[&str]) -> Vec<String> {
    let said = |line: &&str| Said {
        step: line[..1].parse().unwrap(),
        speaker: if &line[1..2] == ">" { Speaker::App } else { Speaker::Server },
        message: Message::Text(line[2..].to_owned()),
        at_ms: THEN_MS,
    };
    let (socket, known, mut entries) =
        (Request::socket("ws://shop.test/live".to_owned()), Known::default(), entries(&[("GET /", "")]));
    (entries[0].request, entries[0].messages) = (socket.clone(), Some(recorded.iter().map(said).collect()));
    let mut player = player_of(entries, Some(Making::default()));
    let answer = player.answer(&socket, &known).unwrap();
    let mut conversation = Conversation::new(&player, &answer);
    let turn = |line: &&str| {
        match *line {
            "step" => player.advance(""),
            text => {
                if let Err(miss) = conversation.hear(&mut player, &Message::Text(text.to_owned()), &known) {
                    return miss.differences.concat();
                }
            }
        }
        let next = || match conversation.cue(&mut player, &known) {
            Cue::Say(message, _) => Some(String::from_utf8(message.bytes().to_vec()).unwrap()),
            Cue::Wait => None,
        };
        std::iter::from_fn(next).collect::<Vec<_>>().join(" ")
    };
    ["step"].iter().chain(today).map(turn).collect()
}

#[test]
fn the_server_waits_for_the_apps_message_and_for_the_step() {
    let recorded = ["1<hi", "1>join", "1<joined", "1<welcome", "2<news"];
    assert_eq!(talk(&recorded, &["join", "step"]), ["hi", "joined welcome", "news"]);
    assert_eq!(talk(&recorded, &["step", "leave"]), ["hi", "", "the body is \"leave\", and was \"join\""]);
}

#[test]
fn heartbeats_come_when_they_like() {
    let recorded = [r#"1>{"type":"ping"}"#, r#"1<{"type":"pong"}"#, "1<news"];
    assert_eq!(talk(&recorded, &[&recorded[0][2..]; 2]), ["news", &recorded[1][2..], &recorded[1][2..]]);
}

#[test]
fn json_inside_socket_io_is_compared_by_its_fields() {
    let recorded = [r#"1>42["buy",{"sku":1,"nonce":"aaaaaaaa"}]"#, r#"1<42["ok","aaaaaaaa"]"#];
    assert_eq!(talk(&recorded, &[r#"42["buy",{"nonce":"bbbbbbbb","sku":1}]"#]), ["", r#"42["ok","bbbbbbbb"]"#]);
}

#[test]
fn a_message_of_the_business_is_no_heartbeat() {
    for (recorded, today) in [("1>2", "3"), (r#"1>{"text":"hi","ping":false}"#, r#"{"text":"bye","ping":false}"#)] {
        let said = talk(&[recorded, "1<answer"], &[today]);
        assert!(said[0].is_empty() && said[1].contains(", and was "), "{said:?}");
    }
}
