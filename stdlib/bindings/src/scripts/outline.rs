//! Telling a declaration's own text from the text that it shares, so that a save reruns only what it touches.

use std::ops::Range;

use rhai::{Expr, Stmt};

use super::Script;

fn name_called_by(statement: &Stmt) -> Option<&str> {
    match statement {
        Stmt::FnCall(call, _) => Some(&call.name),
        Stmt::Expr(expression) => {
            if let Expr::FnCall(call, _) = &**expression {
                Some(&call.name)
            } else {
                None
            }
        }
        _ => None,
    }
}

impl Script {
    /// Whether its top level only imports, and calls functions for which `is_allowed` holds.
    pub fn only_imports_or_calls(&self, is_allowed: impl Fn(&str) -> bool) -> bool {
        let is_import = |statement: &Stmt| matches!(statement, Stmt::Import(..) | Stmt::Noop(_));
        self.ast
            .statements()
            .iter()
            .all(|statement| is_import(statement) || name_called_by(statement).is_some_and(&is_allowed))
    }

    /// The lines, from 0, of each statement at the top level.
    fn statements(&self) -> Vec<(&Stmt, Range<usize>)> {
        let first_line = |statement: &Stmt| statement.position().line().unwrap_or(1) - 1;
        let lines: Vec<&str> = self.text.lines().collect();
        let all = self.ast.statements();
        let end_before = |next: Option<&Stmt>| {
            let Some(next) = next else { return lines.len() };
            let column = next.position().position().unwrap_or(1) - 1;
            let has_line_to_itself =
                lines.get(first_line(next)).is_some_and(|line| line.chars().take(column).all(char::is_whitespace));
            first_line(next) + usize::from(!has_line_to_itself)
        };
        all.iter().enumerate().map(|(index, it)| (it, first_line(it)..end_before(all.get(index + 1)))).collect()
    }

    /// The code of each top-level call for which `stands_alone` holds, by its line; then all the rest.
    pub fn split(&self, stands_alone: impl Fn(&str) -> bool) -> (Vec<(u32, String)>, String) {
        let lines: Vec<&str> = self.text.lines().map(str::trim).collect();
        let code = |range: Range<usize>| -> String {
            let held = lines.iter().take(range.end).skip(range.start);
            held.filter(|line| !line.is_empty() && !line.starts_with("//")).flat_map(|line| [line, "\n"]).collect()
        };
        let (mut own, mut shared) = (Vec::new(), String::new());
        for (statement, range) in self.statements() {
            match name_called_by(statement) {
                Some(name) if stands_alone(name) => own.push((range.start as u32 + 1, code(range))),
                _ => shared += &code(range),
            }
        }
        let named = self.ast.iter_fn_def().filter(|function| !function.name.starts_with("anon$"));
        let mut spans: Vec<_> = named.map(|it| (it.body.start_position(), it.body.end_position())).collect();
        spans.sort();
        for (start, end) in spans {
            shared += &code(start.line().unwrap_or(1) - 1..end.line().unwrap_or(lines.len()));
        }
        (own, shared)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> (Vec<String>, String) {
        let (own, shared) = Script::parse("a.rhai", text.to_owned()).ok().unwrap().split(|name| name == "test");
        (own.into_iter().map(|(_, code)| code).collect(), shared)
    }

    #[test]
    fn a_test_owns_its_lines_and_shares_variables_and_functions() {
        let (own, shared) =
            split("let a = 1;\n\n// One.\ntest(\"x\", || {\n  f();\n});\ntest(\"y\", || 2);\nfn f() { 3 }");
        assert_eq!(own[0], "test(\"x\", || {\nf();\n});\n");
        assert_eq!(shared, "let a = 1;\nfn f() { 3 }\n");
    }

    #[test]
    fn a_line_with_two_statements_belongs_to_both() {
        let (own, shared) = split("test(\"x\", || {\n1 }); let b = 2;");
        assert!(own[0].contains("1 }") && shared.contains("let b = 2"));
    }
}
