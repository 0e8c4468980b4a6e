//! From a primitive's name and arguments to a Step.

use serde_json::{Map, Value};
use truetap_types::{
    Action, Check, DiffOptions, Direction, Expectation, HttpCall, Reading, Site, Size, Step, Target, Touch,
};

use crate::arguments::{Argument, Options, Parsed, is_closure, one_of, within, written};

/// Each with the parameters that it needs, for messages.
pub(crate) const PRIMITIVES: [(&str, &str); 39] = [
    ("open", "address"),
    ("back", ""),
    ("reload", ""),
    ("resize", "width, height"),
    ("close_tab", ""),
    ("tap", "target"),
    ("double_tap", "target"),
    ("long_press", "target"),
    ("hover", "target"),
    ("drag", "from, to"),
    ("fill", "target, text"),
    ("type_text", "text"),
    ("press", "key"),
    ("choose", "target, option"),
    ("tick", "target"),
    ("untick", "target"),
    ("upload", "target, file"),
    ("on_dialog", "answer"),
    ("swipe", "direction"),
    ("scroll_to", "target"),
    ("text_of", "target"),
    ("value_of", "target"),
    ("texts", "target"),
    ("count", "target"),
    ("visible", "target"),
    ("url", ""),
    ("capture", ""),
    ("wait_for", "target"),
    ("wait", "milliseconds"),
    ("http", "method, address"),
    ("js", "source"),
    ("set_clock", "time"),
    ("mock", "pattern, reply"),
    ("assert", "words"),
    ("assert_eq", "actual, expected"),
    ("assert_not", "words"),
    ("assert_url", "pattern"),
    ("assert_request", "pattern"),
    ("diff", "name"),
];
const ACTIONS: &str = "tap double_tap long_press hover drag fill choose tick untick upload swipe scroll_to";
const STATES: [&str; 8] = ["text", "contains", "matches", "value", "count", "checked", "enabled", "visible"];
pub(crate) const LONGEST_WAIT_MS: u64 = 24 * 60 * 60 * 1000;
const LARGEST_VIEWPORT: u64 = 8192;

pub(crate) fn viewport(width: u64, height: u64) -> Parsed<Size> {
    let side = |length, what| within(length, what, 50, LARGEST_VIEWPORT).map(|length| length as u32);
    Ok(Size { width: side(width, "the width")?, height: side(height, "the height")? })
}

struct Call<'a> {
    name: &'a str,
    usage: &'a str,
    arguments: &'a [Value],
    options: Options,
}

pub(crate) fn parse_step(name: &str, usage: &str, given: &[Value], site: Site) -> Parsed<Step> {
    let is_map = |index: usize| given.get(index).is_some_and(Value::is_object);
    let is_capture = |index: usize| given.get(index).is_some_and(|it| it.get("capture").is_some());
    let is_only_options = |index: usize| {
        given.get(index).and_then(Value::as_object).is_some_and(|map| map.keys().all(|key| key == "timeout_ms"))
    };
    let positional = match name {
        "fill" if is_map(0) && (given.len() == 1 || is_map(1)) => 1,
        "capture" => usize::from(!given.is_empty() && !is_only_options(0)),
        "diff" if is_capture(0) => 2,
        "assert" if given.len() > 1 && given[0].is_boolean() && !is_map(1) => 2,
        "assert_eq" if given.len() > 2 && !is_map(2) => 3,
        _ => usage.split(", ").filter(|parameter| !parameter.is_empty()).count(),
    };
    let options = match given.get(positional..) {
        Some([]) => Map::new(),
        Some([Value::Object(options)]) => options.clone(),
        _ => return Err(format!("write {name}({usage}), with any options last, as a map")),
    };
    let mut call = Call { name, usage, arguments: &given[..positional], options: Options::new(options) };
    let timeout_ms =
        call.options.take("timeout_ms")?.map(|ms| within(ms, "`timeout_ms`", 0, LONGEST_WAIT_MS)).transpose()?;
    let optional = ACTIONS.split(' ').any(|action| action == name) && call.options.flag("optional")?;
    let action = call.action()?;
    call.options.finish(&format!("an option of {name}"))?;
    let shown = |value: &Value| if value.get("capture").is_some() { "a capture".to_owned() } else { written(value) };
    let title = format!("{name}({})", given.iter().map(shown).collect::<Vec<_>>().join(", "));
    Ok(Step { kind: name.to_owned(), title, site, action, timeout_ms, optional })
}

fn field_value(value: &Value, what: &str) -> Parsed<Value> {
    if value.is_boolean() { Ok(value.clone()) } else { String::parse(value, what).map(Value::from) }
}

fn text_pairs(map: Option<Map<String, Value>>) -> Parsed<Vec<(String, String)>> {
    map.into_iter()
        .flatten()
        .map(|(key, value)| Ok((key.clone(), String::parse(&value, &format!("`{key}`"))?)))
        .collect()
}

/// Rhai tells 1 from 1.0, but no reader of a test does.
fn are_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) => x == y || ((x.is_f64() || y.is_f64()) && x.as_f64() == y.as_f64()),
        (Value::Array(x), Value::Array(y)) => x.len() == y.len() && x.iter().zip(y).all(|(x, y)| are_equal(x, y)),
        (Value::Object(x), Value::Object(y)) => {
            x.len() == y.len() && x.iter().all(|(key, x)| y.get(key).is_some_and(|y| are_equal(x, y)))
        }
        _ => a == b && !is_closure(a),
    }
}

fn time_ms(value: &Value) -> Parsed<i64> {
    let Some(text) = value.as_str() else {
        return i64::parse(value, "the time").and_then(|ms| within(ms, "the time", 0, 253_402_300_799_000));
    };
    let in_utc = || text.parse::<jiff::civil::DateTime>().and_then(|time| jiff::tz::Offset::UTC.to_timestamp(time));
    let time = text.parse::<jiff::Timestamp>().or_else(|_| in_utc());
    time.map(|time| time.as_millisecond())
        .map_err(|_| format!("{text:?} is not a time; write it as \"2025-03-31T09:00:00Z\" or \"2025-03-31\""))
}

impl Call<'_> {
    fn get<T: Argument>(&self, index: usize) -> Parsed<T> {
        let parameter = self.usage.split(", ").nth(index).filter(|name| !name.is_empty()).unwrap_or("argument");
        T::parse(&self.arguments[index], &format!("{}'s {parameter}", self.name))
    }

    fn words(&self) -> Parsed<String> {
        let words: String = self.get(0)?;
        if words.trim().is_empty() { Err(format!("{} needs some words to look for", self.name)) } else { Ok(words) }
    }

    fn touch(&mut self, touch: Touch) -> Parsed<Action> {
        Ok(Action::Touch {
            touch,
            target: self.get(0)?,
            allow_dead: touch != Touch::Hover && self.options.flag("allow_dead")?,
        })
    }

    fn read(&self, reading: Reading) -> Parsed<Action> {
        Ok(Action::Read { reading, target: self.get(0)? })
    }

    fn action(&mut self) -> Parsed<Action> {
        Ok(match self.name {
            "open" => {
                let status = self
                    .options
                    .take::<u64>("status")?
                    .map(|status| within(status, "`status`", 100, 599))
                    .transpose()?;
                Action::Open { address: self.get(0)?, status: status.map(|status| status as u16) }
            }
            "back" => Action::Back,
            "reload" => Action::Reload,
            "resize" => Action::Resize(viewport(self.get(0)?, self.get(1)?)?),
            "close_tab" => Action::CloseTab,
            "tap" => self.touch(Touch::Tap)?,
            "double_tap" => self.touch(Touch::DoubleTap)?,
            "long_press" => self.touch(Touch::LongPress)?,
            "hover" => self.touch(Touch::Hover)?,
            "drag" => Action::Drag { from: self.get(0)?, to: self.get(1)? },
            "fill" if self.arguments.len() == 1 => {
                let fields = self
                    .get::<Map<_, _>>(0)?
                    .into_iter()
                    .map(|(label, value)| Ok((label.clone(), field_value(&value, &format!("{label:?}"))?)));
                Action::FillForm(fields.collect::<Parsed<_>>()?)
            }
            "fill" => Action::Fill { target: self.get(0)?, value: field_value(&self.arguments[1], "fill's text")? },
            "type_text" => Action::TypeText(self.get(0)?),
            "press" => Action::Press(self.get(0)?),
            "choose" => Action::Choose { target: self.get(0)?, option: self.get(1)? },
            "tick" | "untick" => Action::Tick { target: self.get(0)?, on: self.name == "tick" },
            "upload" => Action::Upload { target: self.get(0)?, files: self.get(1)? },
            "on_dialog" => {
                let accept =
                    one_of(&self.get::<String>(0)?, "an answer to a dialog", &[("accept", true), ("dismiss", false)])?;
                Action::OnDialog { accept, text: self.options.take("text")? }
            }
            "swipe" => {
                let directions = [
                    ("up", Direction::Up),
                    ("down", Direction::Down),
                    ("left", Direction::Left),
                    ("right", Direction::Right),
                ];
                let distance = self
                    .options
                    .take("distance")?
                    .map(|distance| within(distance, "`distance`", 0.01, 100_000.0))
                    .transpose()?;
                let direction = one_of(&self.get::<String>(0)?, "a direction", &directions)?;
                Action::Swipe { direction, on: self.options.take("on")?, to: self.options.take("to")?, distance }
            }
            "scroll_to" => Action::ScrollTo(self.get(0)?),
            "text_of" => self.read(Reading::Text)?,
            "value_of" => self.read(Reading::Value)?,
            "texts" => self.read(Reading::Texts)?,
            "count" => self.read(Reading::Count)?,
            "visible" => self.read(Reading::Visible)?,
            "url" => Action::Url,
            "capture" => Action::Capture(self.arguments.first().map(|_| self.get(0)).transpose()?),
            "wait_for" => Action::WaitFor(self.get(0)?),
            "wait" => Action::Wait { ms: within(self.get(0)?, "a wait", 0.0, LONGEST_WAIT_MS as f64)? as u64 },
            "http" => Action::Http(self.http()?),
            "js" => Action::Js(self.get(0)?),
            "set_clock" => Action::SetClock { time_ms: time_ms(&self.arguments[0])? },
            "mock" => self.mock()?,
            _ => Action::Check(self.check()?),
        })
    }

    fn http(&mut self) -> Parsed<HttpCall> {
        let (mut headers, query) =
            (text_pairs(self.options.take("headers")?)?, text_pairs(self.options.take("query")?)?);
        let json = self.options.take::<Value>("json")?.map(|json| (json.to_string(), "application/json"));
        let form = self.options.take("form")?.map(|form| text_pairs(Some(form))).transpose()?;
        let form = form.map(|pairs| {
            (
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish(),
                "application/x-www-form-urlencoded",
            )
        });
        let mut bodies = [json, form, self.options.take("body")?.map(|body| (body, "text/plain; charset=utf-8"))]
            .into_iter()
            .flatten();
        let body = bodies.next();
        if bodies.next().is_some() {
            return Err("give only one of `json`, `form` and `body`".to_owned());
        }
        let is_typed = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        headers.extend(
            body.as_ref().filter(|_| !is_typed).map(|(_, kind)| ("content-type".to_owned(), (*kind).to_owned())),
        );
        Ok(HttpCall { method: self.get(0)?, address: self.get(1)?, headers, query, body: body.map(|(body, _)| body) })
    }

    fn mock(&mut self) -> Parsed<Action> {
        let mut rule = Map::new();
        for key in ["times", "optional"] {
            rule.extend(self.options.take::<Value>(key)?.map(|value| (key.to_owned(), value)));
        }
        let reply = match &self.arguments[1] {
            closure if is_closure(closure) => None,
            Value::Object(reply) => Some(reply.clone().into_iter().chain(rule.clone()).collect::<Map<_, _>>().into()),
            other => {
                return Err(format!(
                    "mock's reply must be a map such as #{{ json: [] }}, or a closure, not {}",
                    written(other)
                ));
            }
        };
        Ok(Action::Mock { pattern: self.get(0)?, reply, options: rule.into() })
    }

    fn check(&mut self) -> Parsed<Check> {
        let message = |index: usize| self.arguments.get(index).map(|_| self.get::<String>(index)).transpose();
        Ok(match (self.name, &self.arguments[0]) {
            ("assert", Value::Bool(holds)) => {
                Check::Fact { holds: *holds, message: message(1)?.unwrap_or_else(|| "the value is false".to_owned()) }
            }
            ("assert", first) if first.is_object() || STATES.iter().any(|key| self.options.has(key)) => self.state()?,
            ("assert", Value::String(_)) => Check::Words {
                words: self.words()?,
                within: self.options.take("within")?,
                fresh: self.options.flag("fresh")?,
            },
            ("assert", other) => {
                return Err(format!("assert takes words, a target, or true or false, not {}", written(other)));
            }
            ("assert_eq", actual) => {
                let differ = format!("{} is not {}", written(actual), written(&self.arguments[1]));
                Check::Fact {
                    holds: are_equal(actual, &self.arguments[1]),
                    message: message(2)?.map_or(differ.clone(), |it| format!("{it}: {differ}")),
                }
            }
            ("assert_not", _) => Check::NoWords { words: self.words()?, within: self.options.take("within")? },
            ("assert_url", _) => Check::Url(self.get(0)?),
            ("assert_request", _) => {
                let count = self.options.take::<u64>("count")?.map(|count| count as usize);
                Check::Request { pattern: self.get(0)?, json: self.options.take("json")?, count }
            }
            _ => self.diff()?,
        })
    }

    fn state(&mut self) -> Parsed<Check> {
        let mut target: Target = Target::parse(&self.arguments[0], "assert's target")?;
        let options = &mut self.options;
        let mut expected = Expectation {
            text: options.take("text")?,
            contains: options.take("contains")?,
            matches: options.take("matches")?,
            value: options.take("value")?,
            count: options.take::<u64>("count")?.map(|count| count as usize),
            checked: options.take("checked")?,
            enabled: options.take("enabled")?,
            visible: options.take("visible")?,
        };
        if expected == Expectation::default() {
            expected.visible = Some(true);
        }
        if let Some(container) = options.take::<Target>("within")? {
            target = target.within(container);
        }
        Ok(Check::State { target, expected })
    }

    fn diff(&mut self) -> Parsed<Check> {
        if let Some(mode) = self.options.take::<String>("mode")? {
            one_of(&mode, "a mode of diff", &[("pixels", ())])?;
        }
        let mut options = DiffOptions {
            mask: self.options.take("mask")?.unwrap_or_default(),
            max_pixels: self.options.take("max_pixels")?,
            ..DiffOptions::default()
        };
        if let [first, second] = self.arguments {
            let number = |it: &Value| {
                it["capture"].as_u64().map(|number| number as usize).ok_or("diff(a, b) takes two results of capture()")
            };
            return Ok(Check::SameCaptures { captures: [number(first)?, number(second)?], options });
        }
        (options.target, options.full_page) = (self.options.take("target")?, self.options.flag("full_page")?);
        Ok(Check::Baseline { name: self.get(0)?, options })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(name: &str, arguments: Value) -> Parsed<Step> {
        let usage = PRIMITIVES.iter().find(|(known, _)| *known == name).unwrap().1;
        parse_step(name, usage, arguments.as_array().unwrap(), Site::default())
    }

    #[test]
    fn a_mistaken_call_is_refused_in_words_that_name_the_mistake() {
        let calls = [
            ("tap", json!([]), "write tap(target)"),
            ("tap", json!(["Pay", { "timout_ms": 1 }]), "did you mean `timeout_ms`?"),
            ("tap", json!([{ "txt": "Pay" }]), "did you mean `text`?"),
            ("tap", json!([{ "role": "buton" }]), "did you mean `button`?"),
            ("tap", json!([{ "nth": 2 }]), "needs `text`"),
            ("tap", json!([" "]), "can't be empty"),
            ("assert", json!([""]), "needs some words"),
            ("assert", json!([3]), "not 3"),
            ("assert", json!(["Paid", { "optional": true }]), "`optional` is not an option of assert"),
            ("swipe", json!(["sideways"]), "the choices are up, down, left, right"),
            ("resize", json!([0, 500]), "the width must be from 50"),
            ("set_clock", json!(["03/04/2025"]), "is not a time"),
            ("wait", json!([-5]), "must be from 0"),
        ];
        for (name, arguments, expected) in calls {
            let message = parse(name, arguments).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_map_is_a_form_a_target_or_options_by_its_place() {
        assert!(matches!(parse("fill", json!([{ "id": "7" }])).unwrap().action, Action::FillForm(_)));
        assert!(matches!(
            parse("fill", json!([{ "id": "7" }, { "timeout_ms": 9 }])).unwrap().action,
            Action::FillForm(_)
        ));
        let step = parse("fill", json!([{ "id": "qty" }, 2, { "optional": true }])).unwrap();
        assert!(matches!(step.action, Action::Fill { target: Target::Query(_), .. }) && step.optional);
        assert_eq!(step.title, r#"fill(#{ id: "qty" }, 2, #{ optional: true })"#);
    }

    #[test]
    fn equal_numbers_are_equal_but_text_is_not_a_number() {
        assert!(are_equal(&json!([{ "a": 1 }]), &json!([{ "a": 1.0 }])));
        assert!(!are_equal(&json!("1"), &json!(1)) && !are_equal(&json!(i64::MAX), &json!(i64::MAX - 1)));
    }

    #[test]
    fn a_time_without_a_zone_is_utc() {
        for written in ["1970-01-02", "1970-01-02 00:00", "1970-01-02T09:00:00+09:00"] {
            assert_eq!(time_ms(&json!(written)), Ok(86_400_000), "{written}");
        }
    }
}
