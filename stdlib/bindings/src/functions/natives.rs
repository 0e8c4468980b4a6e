//! Putting Truetap's functions into an engine, under all their names.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use rhai::{Dynamic, Engine, NativeCallContext};

use super::{Aliases, misused};
use crate::engine::{Raised, bare_engine, raise, text_in};

const MOST_ARGUMENTS: usize = 5;

type Native = Arc<dyn Fn(&NativeCallContext, &[Dynamic]) -> Raised<Dynamic> + Send + Sync>;

/// Each takes any arguments, so that it can say itself what is wrong with them.
#[derive(Default)]
pub(crate) struct Natives(HashMap<&'static str, Native>);

impl Natives {
    pub fn add(
        &mut self,
        name: &'static str,
        function: impl Fn(&NativeCallContext, &[Dynamic]) -> Raised<Dynamic> + Send + Sync + 'static,
    ) {
        self.0.insert(name, Arc::new(function));
    }

    pub fn into_engine(mut self, aliases: &Aliases) -> Engine {
        let known = aliases.clone();
        self.add("alias", move |_, arguments| match arguments.iter().map(text_in).collect::<Vec<_>>().as_slice() {
            [Some(name), Some(meant)] => known.confirm(name, meant).map(Dynamic::from).map_err(|why| raise(*why)),
            _ => Err(raise(misused("alias"))),
        });
        let mut engine = bare_engine();
        for (name, meant) in self.0.keys().map(|name| (*name, *name)).chain(aliases.iter()) {
            for count in 0..=MOST_ARGUMENTS {
                let native = self.0[meant].clone();
                engine.register_raw_fn(name, vec![TypeId::of::<Dynamic>(); count], move |context, arguments| {
                    native(&context, &arguments.iter().map(|argument| argument.flatten_clone()).collect::<Vec<_>>())
                });
            }
        }
        engine
    }
}
