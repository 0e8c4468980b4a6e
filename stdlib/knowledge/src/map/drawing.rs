//! The map as a tree for the terminal, and as a Mermaid flowchart.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Map;

impl Map {
    /// Each page's taps stand once, where the page is nearest to the root. What the root doesn't lead to follows.
    pub fn draw_text(&self) -> String {
        let led_to: HashSet<&str> = self.routes.values().map(|to| &*to.page).collect();
        let mut roots = Vec::from_iter(self.all_paths());
        roots.sort_by_key(|page| (*page != "/", led_to.contains(page), self.exits(page).next().is_none(), page.len()));
        let (mut trees, mut reached) = (Vec::new(), HashSet::new());
        for root in roots {
            if !reached.contains(root) {
                let branches = self.explore(root, &mut reached).iter().map(|hop| (hop.from, hop.tap)).collect();
                trees.push(self.draw_tree(root, &branches));
            }
        }
        if trees.len() > 1 {
            trees.insert(1, "\nNot reached from there:\n".to_owned());
        }
        trees.concat()
    }

    pub fn draw_mermaid(&self) -> String {
        let numbers: BTreeMap<&str, usize> = self.all_paths().into_iter().zip(0..).collect();
        let nodes = numbers.iter().map(|(page, number)| format!("  p{number}[\"{}\"]\n", escaped(&self.caption(page))));
        let edges = self.routes.iter().map(|(tap, to)| {
            format!("  p{} -->|\"{}\"| p{}\n", numbers[&*tap.page], escaped(&tap.target), numbers[&*to.page])
        });
        format!("flowchart LR\n{}", nodes.chain(edges).collect::<String>())
    }

    /// `branches` are the taps, by page and target, under which their destination's own taps stand.
    fn draw_tree(&self, root: &str, branches: &HashSet<(&str, &str)>) -> String {
        let mut text = format!("{}\n", printable(&self.caption(root)));
        let mut trail = vec![(root, self.exits(root).peekable(), String::new())];
        while let Some((from, exits, indent)) = trail.last_mut() {
            let Some((tap, to)) = exits.next() else {
                trail.pop();
                continue;
            };
            let (twig, stem) = if exits.peek().is_some() { ("├─", "│  ") } else { ("└─", "   ") };
            text += &format!("{indent}{twig} {} → ", printable(tap));
            if branches.contains(&(*from, tap)) {
                text += &format!("{}\n", printable(&self.caption(to)));
                let indent = format!("{indent}{stem}");
                trail.push((to, self.exits(to).peekable(), indent));
            } else {
                let mark = if trail.iter().any(|(above, ..)| *above == to) { "↩ cycle" } else { "(drawn elsewhere)" };
                text += &format!("{} {mark}\n", printable(to));
            }
        }
        text
    }

    /// A route may name a page that has no entry.
    fn all_paths(&self) -> BTreeSet<&str> {
        let ends = self.routes.iter().flat_map(|(tap, to)| [&tap.page, &to.page]);
        self.pages.keys().chain(ends).map(String::as_str).collect()
    }

    fn caption(&self, page: &str) -> String {
        match self.title_of(page) {
            "" => page.to_owned(),
            title => format!("{page} ({title})"),
        }
    }
}

/// Without what would steer a terminal, or turn the line around.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "")
}

/// Mermaid reads HTML, Markdown and directives even between quotes, but not in entity codes.
fn escaped(text: &str) -> String {
    let spelt = |it: char| match it.is_ascii_punctuation() && !"/-.,()".contains(it) {
        true => format!("#{};", u32::from(it)),
        false => it.to_string(),
    };
    // An empty label is a syntax error.
    Some(printable(text).chars().map(spelt).collect()).filter(|it: &String| !it.is_empty()).unwrap_or(" ".to_owned())
}
