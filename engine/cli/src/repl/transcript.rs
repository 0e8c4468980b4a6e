//! The lines that worked, and the tests that they make.

use std::collections::BTreeMap;

use truetap_bindings::{Evaluated, Memory, Persona, as_statement};

pub struct Line {
    pub text: String,
    /// The variables as they were before it.
    pub before: Memory,
    /// The variables that it set, with their values written out.
    assigned: BTreeMap<String, Option<String>>,
    pub is_heading: bool,
    pub has_steps: bool,
    pub proves: bool,
}

/// The lines of one account and region, from a fresh page.
#[derive(Default)]
pub struct Stretch {
    pub account: Option<String>,
    pub region: Option<String>,
    pub lines: Vec<Line>,
    /// How many of its lines it began with, which nobody typed in it.
    pub inherited: usize,
    /// An assertion to end with, if its lines have none.
    pub closing: Option<String>,
    /// It sent a request that running it again would repeat.
    pub has_written: bool,
}

impl Line {
    /// `None` for a line that only showed a value, which is no part of a test.
    pub fn new(text: &str, before: Memory, after: &Memory, evaluated: &Evaluated) -> Option<Line> {
        let (has_steps, proves) = (!evaluated.steps.is_empty(), evaluated.steps.iter().any(|step| step.proves));
        let (earlier, mut assigned) = (before.variables(), after.variables());
        assigned.retain(|name, value| earlier.get(name) != Some(value));
        let matters = has_steps || evaluated.value.is_none() || !assigned.is_empty();
        let is_heading = evaluated.is_heading;
        matters.then(|| Line { text: text.to_owned(), before, assigned, is_heading, has_steps, proves })
    }

    /// Lines that define what it did, and need no page.
    pub fn without_steps(&self) -> Vec<String> {
        let assignments =
            self.assigned.iter().filter_map(|(name, value)| Some(format!("let {name} = {};", value.as_ref()?)));
        if self.has_steps { assignments.collect() } else { vec![self.text.clone()] }
    }
}

impl Stretch {
    pub fn new(persona: &Persona) -> Stretch {
        let account = persona.account.as_ref().map(|account| account.name.clone());
        Stretch { account, region: persona.region.as_ref().map(|region| region.name.clone()), ..Stretch::default() }
    }

    pub fn has_own_steps(&self) -> bool {
        self.lines.iter().skip(self.inherited).any(|line| line.has_steps)
    }

    pub fn proves(&self) -> bool {
        self.lines.iter().any(|line| line.proves)
    }

    fn as_test(&self, name: &str) -> String {
        let account = self.account.iter().map(|account| format!("account: {}", quoted(account)));
        let options: Vec<String> =
            account.chain(self.region.iter().map(|it| format!("regions: [{}]", quoted(it)))).collect();
        let options = if options.is_empty() { String::new() } else { format!("#{{ {} }}, ", options.join(", ")) };
        let statements = self.lines.iter().filter(|line| !line.is_heading).map(|line| as_statement(&line.text));
        // Spaces put into text between backticks would change it.
        let indented = |code: String| if code.contains('`') { code } else { code.replace('\n', "\n    ") };
        let body: String =
            statements.chain(self.closing.clone()).map(|code| format!("    {}\n", indented(code))).collect();
        format!("test({}, {options}|| {{\n{body}}});\n", quoted(name))
    }
}

/// Text as a script writes it.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A script with one test for each stretch.
pub fn script_of(stretches: &[&Stretch], name: &str) -> String {
    let mut headings: Vec<String> = Vec::new();
    let defines =
        |code: &str| code.strip_prefix("fn ").and_then(|rest| rest.split_once(')')).map(|(head, _)| head.to_owned());
    for line in stretches.iter().flat_map(|stretch| &stretch.lines).filter(|line| line.is_heading) {
        let code = as_statement(&line.text) + "\n";
        headings
            .retain(|earlier| *earlier != code && (defines(earlier).is_none() || defines(earlier) != defines(&code)));
        headings.push(code);
    }
    let named = |(index, stretch): (usize, &&Stretch)| match stretches.len() {
        1 => stretch.as_test(name),
        _ => stretch.as_test(&format!("{name} {}", index + 1)),
    };
    let head = Some(headings.concat()).filter(|head| !head.is_empty());
    head.into_iter().chain(stretches.iter().enumerate().map(named)).collect::<Vec<_>>().join("\n")
}
