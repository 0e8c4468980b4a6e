//! How many calls and tokens may be spent.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::ModelError;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub calls: u64,
    /// Tokens are known only afterwards, so calls under way may pass this. No new one starts once it is reached.
    pub tokens: u64,
}

/// Clones share their counters.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Outermost first, which is the order of locking.
    accounts: Vec<Arc<Mutex<Account>>>,
}

#[derive(Debug)]
struct Account {
    scope: &'static str,
    limits: Limits,
    calls: u64,
    tokens: u64,
}

impl Budget {
    pub fn new(limits: Limits, scope: &'static str) -> Self {
        Self { accounts: Vec::new() }.within(limits, scope)
    }

    /// A budget of its own that also spends this one.
    pub fn within(&self, limits: Limits, scope: &'static str) -> Self {
        let mut accounts = self.accounts.clone();
        accounts.push(Arc::new(Mutex::new(Account { scope, limits, calls: 0, tokens: 0 })));
        Self { accounts }
    }

    /// From every account, or from none.
    pub(crate) fn reserve_call(&self) -> Result<(), ModelError> {
        let mut accounts: Vec<_> = self.accounts.iter().map(|account| account.lock()).collect();
        for account in &accounts {
            let Account { scope, limits, calls, tokens } = **account;
            if calls >= limits.calls {
                return Err(ModelError::CallsSpent { scope, limit: limits.calls });
            }
            if tokens >= limits.tokens {
                return Err(ModelError::TokensSpent { scope, limit: limits.tokens });
            }
        }
        accounts.iter_mut().for_each(|account| account.calls += 1);
        Ok(())
    }

    pub(crate) fn spend_tokens(&self, tokens: u64) {
        for mut account in self.accounts.iter().map(|account| account.lock()) {
            account.tokens = account.tokens.saturating_add(tokens);
        }
    }
}
