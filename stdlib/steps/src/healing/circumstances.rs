//! Noting what the screen shows as a step fails, for its diagnosis.

use truetap_driver::{Element, ElementId, Role, State};
use truetap_evidence::{Circumstances, Cover};
use truetap_locate::{Phrase, Scene, describe, fold};
use truetap_types::{Family, Target};

use crate::Tester;

const LONGEST_LINE: usize = 100;
const LONGEST_TRIGGER: usize = 60;
/// The least committing first. None of them agrees to anything.
const DISMISSALS: &str = "no thanks|no, thanks|no thank you|not now|maybe later|later|remind me later|skip|dismiss|close|\
    reject all|reject|decline|necessary only|got it|ok|cancel|閉じる|あとで|スキップ|关闭|以后再说|跳过|我知道了";
const EMPTINESS: &str = "no results|no items|no orders|no products|no data|no records|no matches|nothing found|nothing here|\
    not found|is empty|0 results|out of stock|sold out|見つかりません|該当なし|在庫切れ|暂无|没有找到|售罄";
const COMPLAINTS: &str = "error|invalid|required|failed|wrong|incorrect|must|cannot|can't|unable|try again|please enter|\
    エラー|失敗|必須|错误|失败|必填";

/// What a step has met on its way to failing.
#[derive(Default)]
pub(crate) struct Obstacle {
    pub usual_page: Option<String>,
    pub missing_anchor: Option<String>,
    /// The dialog or banner over its target.
    pub layer: Option<ElementId>,
}

fn says_one_of(line: &str, phrases: &str) -> bool {
    line.chars().count() <= LONGEST_LINE && phrases.split('|').any(|phrase| Phrase::new(phrase).is_in(line))
}

/// Its first sentence, cut short between words if it has any.
fn opening_of(line: &str) -> String {
    let sentence = line.split_inclusive(['.', '!', '?', '。']).next().unwrap_or_default().trim_end_matches('.');
    let start: String = sentence.chars().take(LONGEST_TRIGGER).collect();
    start.rsplit_once(' ').filter(|_| start != sentence).map_or(start.clone(), |(whole, _)| whole.to_owned())
}

impl Tester {
    pub(crate) fn circumstances(&mut self) -> Circumstances {
        let Obstacle { usual_page, missing_anchor, layer } = std::mem::take(&mut self.recollection.obstacle);
        let lines = self.screen.lines();
        let was_there = |text: &str| self.last.before.lines().iter().any(|line| line.text == text);
        let is_announced = |block: ElementId| {
            self.screen
                .lineage(block)
                .any(|at| at.role == Role::Alert || at.classes.contains("error") || at.is(State::NOTICE))
        };
        let complaint =
            lines.iter().find(|it| says_one_of(&it.text, COMPLAINTS) && is_announced(it.block) && !was_there(&it.text));
        let is_password = |it: &Element| it.is(State::PASSWORD) && it.is_seen();
        let is_for_login =
            ["login", "signin", "sign-in", "sign_in", "auth"].iter().any(|word| self.page().contains(word));
        let has_filled_here =
            self.recollection.touched.iter().any(|it| self.screen.get(*it).is_some_and(|it| it.role.is_field()));
        let was_opened = self
            .log
            .steps
            .iter()
            .rfind(|step| step.kind == "open")
            .is_some_and(|it| it.title.contains(&format!("\"{}", self.page())));
        Circumstances {
            page: self.page(),
            usual_page,
            missing_anchor,
            cover: layer.and_then(|layer| self.cover(layer)),
            asks_to_sign_in: is_for_login && !has_filled_here && !was_opened && self.screen.elements().any(is_password),
            complaint: complaint.map(|line| self.lasting(&line.text)),
            emptiness: lines.iter().find(|it| says_one_of(&it.text, EMPTINESS)).map(|line| self.lasting(&line.text)),
        }
    }

    fn cover(&self, layer: ElementId) -> Option<Cover> {
        let scene = Scene::new(&self.screen);
        let inside = |element: ElementId| self.screen.is_inside(element, layer);
        let controls: Vec<_> = scene.members_of(Family::Control).into_iter().filter(|it| inside(it.id)).collect();
        let says = |control: &Element, words: &str| {
            let label = self.screen.get(control.id).map(|it| fold(&scene.label_of(it))).unwrap_or_default();
            label.trim_end_matches(['.', '!']) == words
                || label == format!("{words} cookies")
                || (words, &*label) == ("close", "x")
        };
        let dismissal = DISMISSALS.split('|').find_map(|words| controls.iter().find(|it| says(it, words)));
        let tap = dismissal.and_then(|control| scene.possible_targets(control).into_iter().next());
        let lines = self.screen.lines_in(layer);
        let is_title = |block: ElementId| self.screen.lineage(block).any(|at| at.role == Role::Heading);
        let is_said = |line: &&truetap_driver::Line| {
            controls.iter().all(|it| !line.text.contains(&scene.label_of(it))) || line.text.len() > 25
        };
        let (titles, others) = (lines.iter().filter(|it| is_title(it.block)), lines.iter().filter(is_said));
        // Words that the page has too would never go away.
        let outside: Vec<_> = self.screen.lines().into_iter().filter(|line| !inside(line.block)).collect();
        let is_its_own =
            |words: &String| !words.is_empty() && !outside.iter().any(|line| Phrase::new(words).is_in(&line.text));
        let trigger = titles.chain(others).map(|line| opening_of(&line.text)).find(is_its_own).map(Target::Words);
        Some(Cover {
            name: self.lasting(&describe(&self.screen, self.screen.get(layer)?.id)),
            was_used: self.recollection.touched.iter().any(|it| inside(*it)),
            interrupt: trigger
                .zip(tap)
                .map(|(trigger, tap)| self.lasting(&format!("interrupt({trigger}, || tap({tap}));"))),
        })
    }
}
