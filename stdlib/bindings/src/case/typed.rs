//! Code as it is typed at a prompt.

use rhai::{AST, ParseErrorType, Position};

use crate::engine::bare_engine;

/// Whether some input is whole, or wrong in a way that more lines can't mend.
pub fn is_complete(input: &str) -> bool {
    let Err(error) = bare_engine().compile(input) else { return true };
    // With more to read, a mistake that was only the end of the input moves or goes.
    let is_open_text = matches!(error.err_type(), ParseErrorType::BadInput(rhai::LexError::UnterminatedString));
    let place_with = |more: &str| bare_engine().compile(format!("{input}\n\n{more}")).err().map(|it| it.position());
    let more = if is_open_text { "`" } else { ")" };
    place_with(more) == Some(error.position())
}

/// Code with the semicolon that it needs if more is to follow, which goes before any comment.
pub fn as_statement(code: &str) -> String {
    let can_be_followed = |code: &String| bare_engine().compile(format!("{code}\nlet next = 1;")).is_ok();
    let places =
        [code.len()].into_iter().chain(code.match_indices("//").map(|(start, _)| code[..start].trim_end().len()));
    let closed = places.map(|place| format!("{};{}", &code[..place], &code[place..]));
    [code.to_owned()].into_iter().chain(closed).find(can_be_followed).unwrap_or_else(|| format!("{code};"))
}

/// A function as it was typed.
#[derive(Debug, Clone, PartialEq)]
pub struct Definition {
    /// Its name and how many parameters it has, by which a later one replaces it.
    pub signature: (String, usize),
    pub code: String,
}

/// Parts the functions that some code defines, which can't stand inside a test, from the rest of it.
pub(super) fn take_definitions(code: &str, ast: &AST) -> (Vec<Definition>, String) {
    let mut spans = Vec::new();
    for function in ast.iter_fn_def().filter(|function| !function.name.starts_with("anon$")) {
        let (opening, closing) = (function.body.start_position(), function.body.end_position());
        let before_body = &code[..offset_of(code, opening)];
        let begins_it = |at: &usize| {
            let rest = &before_body[at + "fn".len()..];
            rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with(function.name.as_str())
        };
        let Some(keyword) = before_body.rmatch_indices("fn").map(|(at, _)| at).find(begins_it) else { continue };
        let start = code[..keyword].trim_end().strip_suffix("private").map_or(keyword, str::len);
        spans.push((start, offset_of(code, closing) + "}".len(), (function.name.to_string(), function.params.len())));
    }
    spans.sort();
    let (mut definitions, mut rest, mut done) = (Vec::new(), String::new(), 0);
    for (start, end, signature) in spans {
        let (Some(between), Some(function)) = (code.get(done..start), code.get(start..end)) else { continue };
        rest += between;
        definitions.push(Definition { signature, code: function.to_owned() });
        done = end;
    }
    rest += &code[done..];
    (definitions, rest.trim().trim_start_matches(';').trim_start().to_owned())
}

fn offset_of(code: &str, position: Position) -> usize {
    let lines_before = code.split_inclusive('\n').take(position.line().unwrap_or(1) - 1);
    let line_start: usize = lines_before.map(str::len).sum();
    let before = code[line_start..].chars().take(position.position().unwrap_or(1) - 1);
    line_start + before.map(char::len_utf8).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_parted_from_the_statements_around_them() {
        let code = "tap(\"é\"); fn a(fn_) { || 1 }\nprivate fn b()\n{ \"}\" } a(1)";
        let (definitions, rest) = take_definitions(code, &bare_engine().compile(code).unwrap());
        let functions: Vec<&str> = definitions.iter().map(|it| it.code.as_str()).collect();
        assert_eq!(functions, ["fn a(fn_) { || 1 }", "private fn b()\n{ \"}\" }"]);
        assert_eq!(rest, "tap(\"é\"); \n a(1)");
    }

    #[test]
    fn a_semicolon_is_added_only_where_it_is_needed() {
        assert_eq!(as_statement(r#"open("http://a") // go"#), r#"open("http://a"); // go"#);
        assert_eq!(["tap(1)", "tap(1);", "if a { b() }"].map(as_statement), ["tap(1);", "tap(1);", "if a { b() }"]);
    }

    #[test]
    fn input_goes_on_while_a_bracket_or_a_backtick_is_open() {
        for open in ["fill(#{", "if true {\n tap(\"a\");", "let a = [1,", "tap(\"a\"", "js(`1 +", "let a =", "fn f() {"]
        {
            assert!(!is_complete(open), "{open}");
        }
        for whole in ["tap(\"a (\")", "tap(\"a)", "tap(1))", "let = 3", "js(`a\nb`)", "// {", "var x = {"] {
            assert!(is_complete(whole), "{whole}");
        }
    }
}
