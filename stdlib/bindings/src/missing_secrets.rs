//! Knowing beforehand which cases need a secret that is not set, so that only those are excluded.

use std::collections::BTreeSet;

use rhai::{AST, ASTNode, Dynamic, Expr, FnCallExpr, FnPtr, Stmt};
use truetap_evidence::{Failure, Reason};

use crate::arguments::to_json;
use crate::data::Inputs;

const OPENING: &str = "⟦missing secret ";
const CLOSING: char = '⟧';

/// What a file's top level gets for a secret that is not set. Whatever is made from it carries the name along.
pub(crate) fn stand_in(name: &str) -> String {
    format!("{OPENING}{name}{CLOSING}")
}

/// The name of the first secret whose stand-in is somewhere in a value.
pub(crate) fn stood_in_for(value: &Dynamic) -> Option<String> {
    let text = to_json(value).ok()?.to_string();
    Some(text.split_once(OPENING)?.1.split_once(CLOSING)?.0.to_owned())
}

pub(crate) fn not_set(name: &str) -> Failure {
    Failure::new(Reason::Precondition, format!("the secret {name} is not set"))
        .help("export it as an environment variable")
}

/// A secret that is not set, and that a closure has captured or is sure to ask for.
pub(crate) fn needed_by(closure: &FnPtr, ast: &AST, inputs: &Inputs) -> Option<String> {
    let asked = || asked_by(closure.fn_name(), ast, inputs, &mut BTreeSet::new());
    closure.iter_curry().find_map(stood_in_for).or_else(asked)
}

/// Follows `step` and the file's own functions. A call that only may happen is left for the run to find.
fn asked_by(function: &str, ast: &AST, inputs: &Inputs, seen: &mut BTreeSet<String>) -> Option<String> {
    if !seen.insert(function.to_owned()) {
        return None;
    }
    let mut missing = None;
    // `clone_functions_only_filtered` would ignore its filter.
    ast.clone_functions_only().retain_functions(|_, _, name, _| name == function).walk(&mut |path| {
        let Some((node, outer)) = path.split_last() else { return true };
        if outer.iter().any(is_conditional) {
            return !matches!(node, ASTNode::Stmt(Stmt::Return(..)));
        }
        missing = match (call_of(node), node) {
            (Some(call), _) => match (call.name.as_str(), &call.args[..]) {
                ("secret", [Expr::StringConstant(name, _)]) => inputs.secret(name).is_none().then(|| name.to_string()),
                (name, _) => asked_by(name, ast, inputs, seen),
            },
            (_, ASTNode::Expr(Expr::DynamicConstant(value, _)))
                if outer.iter().filter_map(call_of).any(|call| call.name == "step") =>
            {
                value.read_lock::<FnPtr>().and_then(|group| asked_by(group.fn_name(), ast, inputs, seen))
            }
            _ => None,
        };
        missing.is_none()
    });
    missing
}

fn call_of<'a>(node: &ASTNode<'a>) -> Option<&'a FnCallExpr> {
    match node {
        ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) if !call.is_qualified() => {
            Some(call)
        }
        _ => None,
    }
}

fn is_conditional(node: &ASTNode) -> bool {
    matches!(
        node,
        ASTNode::Stmt(Stmt::If(..) | Stmt::Switch(..) | Stmt::While(..) | Stmt::For(..))
            | ASTNode::Expr(Expr::And(..) | Expr::Or(..) | Expr::Coalesce(..))
    )
}
