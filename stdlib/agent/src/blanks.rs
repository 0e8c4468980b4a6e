//! Secrets and values of one run, which stand as `{1}` in what is sent or stored.

/// Each with whether it is a secret.
pub(crate) struct Blanks(pub Vec<(String, bool)>);

impl Blanks {
    fn numbered(&self) -> impl Iterator<Item = (&str, bool, String)> {
        self.0.iter().zip(1..).map(|((value, is_secret), number)| (value.as_str(), *is_secret, format!("{{{number}}}")))
    }

    /// A model sees the other values on the screen, so it is told them.
    pub fn for_model(&self, text: &str) -> String {
        let secrets = self.numbered().filter(|(_, is_secret, _)| *is_secret);
        secrets.fold(text.to_owned(), |text, (value, _, blank)| text.replace(value, &blank))
    }

    pub fn for_memory(&self, text: &str) -> String {
        self.numbered().fold(text.to_owned(), |text, (value, _, blank)| text.replace(value, &blank))
    }

    pub fn fill_in(&self, text: &str) -> String {
        self.numbered().fold(text.to_owned(), |text, (value, _, blank)| text.replace(&blank, value))
    }
}
