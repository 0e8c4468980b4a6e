//! Declared screens, and a driver over them, for testing what lies above the drivers.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::*;

/// An element being declared.
#[derive(Debug, Clone, Default)]
pub struct Node {
    element: Element,
    parts: Vec<Result<Node, String>>,
    measure: Measure,
}

pub fn inline(role: Role) -> Node {
    Node { element: Element { role, ..Element::default() }, ..Node::default() }
}

pub fn block(role: Role) -> Node {
    inline(role).state(State::BLOCK)
}

impl Node {
    pub fn text(mut self, text: &str) -> Node {
        self.parts.push(Err(text.to_owned()));
        self
    }

    pub fn child(mut self, child: Node) -> Node {
        self.parts.push(Ok(child));
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = Node>) -> Node {
        children.into_iter().fold(self, Node::child)
    }

    pub fn id(self, id: &str) -> Node {
        self.with(|element| element.native_id = Some(id.to_owned()))
    }

    pub fn class(self, classes: &str) -> Node {
        self.with(|element| element.classes = classes.to_owned())
    }

    pub fn label(self, source: LabelSource, text: &str) -> Node {
        self.with(|element| element.labels.push(Label { source, text: text.to_owned() }))
    }

    pub fn state(self, state: State) -> Node {
        self.with(|element| element.state |= state)
    }

    pub fn with(mut self, edit: impl FnOnce(&mut Element)) -> Node {
        edit(&mut self.element);
        self
    }

    pub fn at(mut self, rect: [u32; 4]) -> Node {
        self.measure.rect = rect.map(f64::from).into();
        self.measure.ink = self.measure.rect;
        self
    }

    pub fn covered(mut self) -> Node {
        self.measure.covered = true;
        self
    }

    fn flatten(self, elements: &mut Vec<Element>, measures: &mut HashMap<ElementId, Measure>) -> ElementId {
        let id = ElementId { document: 0, node: measures.len() as u32 };
        measures.insert(id, self.measure);
        let children = self.parts.into_iter().map(|part| match part {
            Ok(node) => Child::Element(node.flatten(elements, measures)),
            Err(text) => Child::Text(text),
        });
        let element = Element { id, children: children.collect(), ..self.element };
        elements.push(element);
        id
    }
}

/// The change that turns any declared screen into this one. Ids go by document order.
pub fn declare(nodes: impl IntoIterator<Item = Node>) -> (Change, HashMap<ElementId, Measure>) {
    let (mut elements, mut measures) = (Vec::new(), HashMap::new());
    let root = block(Role::Document).children(nodes).flatten(&mut elements, &mut measures);
    (Change { elements, shown: Some((root, None)), ..Change::default() }, measures)
}

pub fn screen(nodes: impl IntoIterator<Item = Node>) -> (Screen, HashMap<ElementId, Measure>) {
    let (change, measures) = declare(nodes);
    let mut screen = Screen::default();
    screen.apply(&change);
    (screen, measures)
}

/// Devices with no capabilities. Each shows the first screen when it navigates, and the next at each tap.
#[derive(Clone, Default)]
pub struct FakePlatform {
    screens: Vec<Vec<Node>>,
    /// What every action has under way, for as long as it is listed.
    pub pending: Arc<Mutex<Vec<Pending>>>,
    /// Every gesture performed, in order.
    pub gestures: Arc<Mutex<Vec<Gesture>>>,
}

impl FakePlatform {
    pub fn new(screens: Vec<Vec<Node>>) -> FakePlatform {
        FakePlatform { screens, ..FakePlatform::default() }
    }
}

#[async_trait]
impl Platform for FakePlatform {
    fn name(&self) -> &'static str {
        "fake"
    }

    async fn start(&self) -> DriverResult<()> {
        Ok(())
    }

    async fn open(&self, _: &Profile) -> DriverResult<(Box<dyn Driver>, Events)> {
        let (events, receiver) = tokio::sync::mpsc::unbounded_channel();
        let screens = Mutex::new(self.screens.clone().into_iter());
        Ok((Box::new(FakeDriver { screens, measures: Mutex::default(), events, platform: self.clone() }), receiver))
    }

    async fn stop(&self) {}
}

struct FakeDriver {
    screens: Mutex<std::vec::IntoIter<Vec<Node>>>,
    measures: Mutex<HashMap<ElementId, Measure>>,
    events: EventSender,
    platform: FakePlatform,
}

impl FakeDriver {
    fn act(&self, advance: bool) {
        let _ = self.events.send(Event::ActionBegan);
        if let Some((change, measures)) = advance.then(|| self.screens.lock().next()).flatten().map(declare) {
            *self.measures.lock() = measures;
            let _ = self.events.send(Event::Changed(change));
        }
    }
}

#[async_trait]
impl Driver for FakeDriver {
    async fn observe(&self, _: Depth) -> DriverResult<Vec<Pending>> {
        Ok(self.platform.pending.lock().clone())
    }

    async fn measure(&self, elements: &[ElementId]) -> DriverResult<Vec<Option<Measure>>> {
        Ok(elements.iter().map(|id| self.measures.lock().get(id).copied()).collect())
    }

    async fn survey(&self) -> DriverResult<crate::Layout> {
        Err(DriverError::Refused("a declared screen is not drawn".to_owned()))
    }

    async fn aim(&self, element: ElementId) -> DriverResult<Aim> {
        Ok(match self.measures.lock().get(&element) {
            Some(&Measure { rect, covered: true, .. }) => Aim::Covered { by: None, rect },
            Some(&Measure { rect, .. }) => Aim::Ready { point: rect.centre(), rect },
            None => Aim::Gone,
        })
    }

    async fn perform(&self, gesture: &Gesture) -> DriverResult<Landing> {
        self.platform.gestures.lock().push(gesture.clone());
        if !matches!(gesture, Gesture::Peek(_)) {
            self.act(matches!(gesture, Gesture::Tap(_)));
        }
        Ok(Landing::Landed)
    }

    async fn navigate(&self, _: &Navigation, _: Duration) -> DriverResult<Option<u16>> {
        self.act(true);
        Ok(None)
    }

    async fn screenshot(&self, _: Area, _: bool) -> DriverResult<Shot> {
        Err(DriverError::Refused("a declared screen has no pixels".to_owned()))
    }

    fn viewport(&self) -> Size {
        Size::default()
    }

    async fn close(&self) {}
}
