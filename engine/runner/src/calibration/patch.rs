//! A file's change as a unified diff.

use super::discretion::Discretion;

const MOST_LINES_AROUND: usize = 3;

/// With fewer lines around a change where those hold a secret. `None` if the one line that git needs holds one too.
pub(super) fn unified_diff(file: &str, saved: &str, draft: &str, discretion: &Discretion) -> Option<String> {
    let written = |lines_around| crate::rewrite::unified_diff(file, saved, draft, lines_around);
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
