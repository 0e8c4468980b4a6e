//! From the steps that a model gives to edits of a test's source. Only plain actions may come or go.

use std::ops::Range;

use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use truetap_bindings::literals::{Notation, arguments_at, pieces_in};
use truetap_relocate::{Remembered, contradiction, destroys_unasked};
use truetap_types::{Fingerprint, shortened};

use crate::splice::{Splice, gap_before};

/// Those that do something come first.
const ACTIONS: [&str; 10] =
    ["tap", "fill", "choose", "tick", "untick", "press", "hover", "swipe", "scroll_to", "wait_for"];
const DOING: usize = 6;
const ENTERING: Range<usize> = 1..5;

/// A test's body, as statements and the heads and ends of blocks.
pub(super) struct Body<'a> {
    text: &'a str,
    pub pieces: Vec<Range<usize>>,
}

pub(super) struct Rewording {
    pub edits: Vec<Splice>,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

struct Plain {
    /// Its place in `ACTIONS`.
    kind: usize,
    target: String,
    /// What it types or chooses.
    value: Option<Value>,
    /// As it is written anew, from its values alone.
    source: String,
}

fn plain_action(piece: &str) -> Option<Plain> {
    let call = piece.trim_end_matches(';').trim_end();
    let kind = ACTIONS.iter().position(|it| call.split('(').next() == Some(it))?;
    let arguments = arguments_at(call, 0)?;
    let is_whole = call[arguments.last()?.span.end..].trim() == ")";
    let texts: Vec<&Value> =
        arguments.iter().map(|it| it.scalar().filter(|it| it.is_string())).collect::<Option<_>>()?;
    let written: Vec<String> = texts.iter().map(|it| Notation::Rhai.value(it)).collect();
    let source = format!("{}({});", ACTIONS[kind], written.join(", "));
    is_whole.then(|| Plain {
        kind,
        target: texts[0].as_str().unwrap_or_default().to_owned(),
        value: texts.get(1).copied().cloned(),
        source,
    })
}

/// An action of the script may have options, or a map for its target.
fn old_action(piece: &str) -> Option<Plain> {
    let kind = ACTIONS.iter().position(|it| piece.split('(').next() == Some(it))?;
    let arguments = arguments_at(piece, 0)?;
    let value = arguments.get(1).filter(|_| matches!(ACTIONS[kind], "fill" | "choose")).map(|it| it.value());
    let target = arguments.first()?.value();
    let target = target.as_str().or(target["text"].as_str()).unwrap_or_default().to_owned();
    Some(Plain { kind, target, value, source: piece.to_owned() })
}

impl<'a> Body<'a> {
    /// `call` is where `test` begins.
    pub fn of(text: &'a str, call: usize) -> Option<Body<'a>> {
        let closure = arguments_at(text, call)?.pop()?.span;
        let inside = closure.start + text[closure.clone()].strip_suffix('}')?.find('{')? + 1..closure.end - 1;
        Some(Body { text, pieces: pieces_in(text, inside) })
    }

    pub fn piece(&self, place: usize) -> &str {
        &self.text[self.pieces[place].clone()]
    }

    /// `shown` has the pieces as the model saw them, and `beside` what stood beside the target that failed.
    pub fn reworded(&self, shown: &[String], steps: &[String], beside: &[String]) -> Result<Rewording, String> {
        let bare = |all: &'_ [String]| all.iter().map(|it| it.trim_end_matches(';').to_owned()).collect::<Vec<_>>();
        let mut rewording = Rewording { edits: Vec::new(), removed: Vec::new(), added: Vec::new() };
        for (tag, old, new) in
            capture_diff_slices(Algorithm::Myers, &bare(shown), &bare(steps)).iter().map(|it| it.as_tag_tuple())
        {
            if tag == DiffTag::Equal {
                continue;
            }
            let refused = |what: &str, step: &String| {
                format!("it would {what} {}, which is no plain action", shortened(step, 100))
            };
            let gone = old
                .clone()
                .map(|place| old_action(self.piece(place)).ok_or_else(|| refused("drop or change", &shown[place])));
            let come = steps[new].iter().map(|step| plain_action(step).ok_or_else(|| refused("add", step)));
            let (gone, come) = (gone.collect::<Result<Vec<_>, _>>()?, come.collect::<Result<Vec<_>, _>>()?);
            self.vet(&gone, &come, beside)?;
            let sources: Vec<String> = come.into_iter().map(|it| it.source).collect();
            if old.start == self.pieces.len() {
                return Err("it would add steps after the last, which mend nothing".to_owned());
            }
            let start = self.pieces[old.start].start;
            let gap = gap_before(self.text, start);
            match old.is_empty() {
                true => rewording.edits.push((start..start, sources.join(gap) + gap)),
                // One at a time, so that the comments between them stay.
                false => rewording.edits.extend(old.clone().map(|place| {
                    (self.pieces[place].clone(), if place == old.start { sources.join(gap) } else { String::new() })
                })),
            }
            rewording.removed.extend_from_slice(&shown[old]);
            rewording.added.extend(sources);
        }
        if rewording.edits.is_empty() { Err("it would change nothing".to_owned()) } else { Ok(rewording) }
    }

    fn vet(&self, gone: &[Plain], come: &[Plain], beside: &[String]) -> Result<(), String> {
        let whole = &self.text[self.pieces[0].start..self.pieces[self.pieces.len() - 1].end];
        if let Some(new) = come.iter().find(|it| destroys_unasked(whole, &it.target)) {
            return Err(format!("{} destroys something, which the test did not", new.source));
        }
        let (gone, mut come): (Vec<_>, Vec<_>) =
            (gone.iter().filter(|it| it.kind < DOING).collect(), come.iter().filter(|it| it.kind < DOING).collect());
        if come.len() < gone.len() {
            return Err("it would drop an action, and put none in its place".to_owned());
        }
        // New steps lead up to those that take the old ones' places.
        for Plain { kind, target: old, value, source } in gone.into_iter().rev() {
            let is_like = |it: &&Plain| {
                (it.kind == *kind || (ACTIONS[*kind], ACTIONS[it.kind]) == ("tap", "tick")) && it.value == *value
            };
            let place = come.iter().rposition(is_like);
            let new = come.remove(
                place.ok_or_else(|| format!("it would change what {} does or enters", shortened(source, 100)))?,
            );
            let mut marks = Remembered::marks_of(&Fingerprint { label: new.target.clone(), ..Fingerprint::default() })
                .collect::<Vec<_>>();
            marks.retain(|mark| *old != new.target && beside.contains(mark));
            if !marks.is_empty() {
                return Err(format!("{:?} stood beside {old:?} before, so it is another control", new.target));
            }
            contradiction(old, &new.target)
                .map_or(Ok(()), |how| Err(format!("in the place of {old:?}, {:?} {how}", new.target)))?;
        }
        let entered: Vec<_> = (0..self.pieces.len())
            .filter_map(|place| old_action(self.piece(place)))
            .filter(|it| ENTERING.contains(&it.kind))
            .collect();
        match come.iter().find(|new| {
            ENTERING.contains(&new.kind) && entered.iter().any(|it| it.target.eq_ignore_ascii_case(&new.target))
        }) {
            Some(new) => Err(format!("{} would overwrite what the test enters", new.source)),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCRIPT: &str = "test(\"a\", || {\r\n  open(\"/\"); // home\r\n  step(\"pay\", || { tap(\"Pay\", #{ timeout_ms: 1 }); });\r\n  \
                          fill(\"Count\", \"2\"); tick(\"Gift\");\r\n  tap(\"Save\");\r\n  assert(\"Paid\");\r\n});";

    fn patched(from: &str, to: &[&str]) -> Result<String, String> {
        let body = Body::of(SCRIPT, 0).unwrap();
        let shown: Vec<String> = (0..body.pieces.len()).map(|place| body.piece(place).to_owned()).collect();
        let steps = shown.iter().flat_map(|it| if it.starts_with(from) { to.to_vec() } else { vec![it.as_str()] });
        let edits = body.reworded(&shown, &steps.map(str::to_owned).collect::<Vec<_>>(), &["reset".to_owned()])?.edits;
        Ok(crate::splice::spliced(SCRIPT, 0..SCRIPT.len(), edits))
    }

    #[test]
    fn steps_are_added_and_changed_in_the_layout_of_their_place() {
        let added = patched("tap(\"Save", &["tap(\"More\")", "tap(\"Save\")"]);
        assert_eq!(added.unwrap(), SCRIPT.replace("tap(\"Save", "tap(\"More\");\r\n  tap(\"Save"));
        let changed = patched("tap(\"Pay", &["tick( \"Terms\" )", "tap(\"Buy\");"]);
        assert_eq!(
            changed.unwrap(),
            SCRIPT.replace("tap(\"Pay\", #{ timeout_ms: 1 });", "tick(\"Terms\"); tap(\"Buy\");")
        );
    }

    #[test]
    fn anything_but_a_like_action_is_refused() {
        for (from, to, why) in [
            ("assert", &[][..], "drop or change"),
            ("assert", &["assert(\"Shop\")"], "drop or change"),
            ("tap(\"Save", &[], "put none in its place"),
            ("tap(\"Save", &["wait_for(\"Shop\")"], "put none in its place"),
            ("fill", &["fill(\"Count\", \"1\")"], "does or enters"),
            ("tick", &["untick(\"Gift\")"], "does or enters"),
            ("tap(\"Save", &["press(\"Enter\")"], "does or enters"),
            ("tap(\"Save", &["untick(\"Gift\")", "tap(\"Save\")"], "overwrite"),
            ("tap(\"Save", &["js(\"pay()\")"], "no plain action"),
            ("tap(\"Save", &["tap(\"Save\", #{ optional: true })"], "no plain action"),
            ("tap(\"Save", &["tap(\"Keep\"); return"], "no plain action"),
            ("tap(\"Save", &["tap(secret(\"KEY\"))"], "no plain action"),
            ("tap(\"Save", &["tap(\"Cancel\")"], "means the opposite"),
            ("tap(\"Save", &["tap(\"Reset\")"], "stood beside"),
            ("tap(\"Save", &["tap(\"Delete account\")", "tap(\"Save\")"], "destroys"),
        ] {
            let refusal = patched(from, to).unwrap_err();
            assert!(refusal.contains(why), "{to:?}: {refusal}");
        }
    }
}
