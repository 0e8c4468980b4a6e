//! A file's change as a unified diff.

use similar::TextDiff;

use super::discretion::Discretion;
use super::drafts::lines;

const MOST_LINES_AROUND: usize = 3;

/// With fewer lines around a change where those hold a secret. `None` if the one line that git needs holds one too.
pub(super) fn unified_diff(file: &str, saved: &str, draft: &str, discretion: &Discretion) -> Option<String> {
    let (old, new) = (lines(saved), lines(draft));
    let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    // A tab marks the end of a name that has spaces.
    let name = |side: &str| format!("{side}/{file}{}", if file.contains(' ') { "\t" } else { "" });
    let written = |radius| diff.unified_diff().context_radius(radius).header(&name("a"), &name("b")).to_string();
    (1..=MOST_LINES_AROUND).rev().map(written).find(|text| !discretion.knows_a_secret_in(text))
}

#[cfg(test)]
mod tests {
    use truetap_evidence::Secrets;

    use super::*;

    #[test]
    fn a_secret_in_the_script_stays_out() {
        let (secrets, mut discretion) = (Secrets::default(), Discretion::default());
        secrets.add("quokka");
        discretion.learn(&secrets, [].into_iter());
        let diff = |start: &str| unified_diff("f", &format!("{start}old\n"), &format!("{start}new\n"), &discretion);
        assert_eq!(diff("quokka\nb\n").unwrap(), "--- a/f\n+++ b/f\n@@ -2,2 +2,2 @@\n b\n-old\n+new\n");
        assert_eq!(diff("quokka\n"), None);
    }
}
