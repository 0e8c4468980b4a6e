//! Code as it is typed at a prompt.

use rhai::ParseErrorType;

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

#[cfg(test)]
mod tests {
    use super::*;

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
