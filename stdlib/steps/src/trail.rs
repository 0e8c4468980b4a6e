//! What each step sent and left on the screen, for comparing one site with another.

use std::sync::Arc;

use parking_lot::Mutex;
use truetap_driver::{Area, Request};
use truetap_evidence::{FrameRecord, RequestRecord};
use truetap_inspect::changes::Inventory;
use truetap_types::{Action, Step};
use url::{Position, Url};

use crate::Tester;
use crate::failures::Outcome;

#[derive(Debug, Clone)]
pub struct Trace {
    /// An index of the case's steps.
    pub step: usize,
    pub things: Inventory,
    pub frame: FrameRecord,
    /// The address's path.
    pub path: String,
    /// What dialogs and the like have said since the last action.
    pub notices: Vec<String>,
}

/// A request for a page or for data.
#[derive(Debug, Clone)]
pub struct Sent {
    pub step: usize,
    pub method: String,
    /// With its origin only if that is not the site's own.
    pub path: String,
    pub query: String,
    pub body: String,
    pub status: Option<u16>,
}

#[derive(Debug, Default)]
pub struct Trodden {
    traces: Vec<Trace>,
    sent: Vec<Sent>,
}

impl Trodden {
    pub fn trace_of(&self, step: usize) -> Option<&Trace> {
        self.traces.iter().rfind(|trace| trace.step == step)
    }

    pub fn sent_in(&self, step: usize) -> impl Iterator<Item = &Sent> {
        self.sent.iter().filter(move |sent| sent.step == step)
    }
}

/// Its clones share what is left on it.
#[derive(Debug, Clone, Default)]
pub struct Trail(Arc<Mutex<Trodden>>);

impl Trail {
    pub fn take(&self) -> Trodden {
        std::mem::take(&mut self.0.lock())
    }
}

fn leaves_screen_alone(action: &Action) -> bool {
    use Action::*;
    matches!(
        action,
        Read { .. }
            | Url
            | Capture(_)
            | Changes(_)
            | Similarity(_)
            | Ocr(_)
            | Inspect(_)
            | Http(_)
            | Mock { .. }
            | Replay(_)
            | Check(_)
            | OnDialog { .. }
            | SetClock { .. }
    )
}

impl Tester {
    /// A screen that can't be traced is left to the next step, which will say why.
    pub(crate) async fn leave_trace(&mut self, step: &Step) {
        let Some(trail) = self.setup.trail.clone().filter(|_| !leaves_screen_alone(&step.action)) else { return };
        self.begin_interval();
        if let Ok(trace) = self.trace().await {
            trail.0.lock().traces.push(trace);
        }
    }

    /// Scripts, styles and pictures are left out, since a new front end has others.
    pub(crate) fn leave_request(&self, request: &Request, record: &RequestRecord, step: usize) {
        let (Some(trail), Ok(url)) = (&self.setup.trail, Url::parse(&request.url)) else { return };
        if matches!(record.resource.as_str(), "document" | "fetch" | "xhr")
            && !self.setup.ignores(&request.method, &request.url)
        {
            let is_own = self.setup.base_url.as_ref().is_some_and(|base| base.origin() == url.origin());
            let path = if is_own { url.path() } else { &url[Position::BeforeHost..Position::AfterPath] };
            let [path, query, body] = [path, url.query().unwrap_or_default(), &String::from_utf8_lossy(&request.body)]
                .map(|it| self.setup.secrets.mask(it));
            trail.0.lock().sent.push(Sent {
                step,
                method: request.method.clone(),
                path,
                query,
                body,
                status: record.status,
            });
        }
    }

    async fn trace(&mut self) -> Outcome<Trace> {
        self.await_looks().await?;
        let photo = self.picture(Area::Viewport, false).await?;
        let layout = self.survey().await?;
        let frame =
            FrameRecord { path: self.keep_picture("settled", &photo.picture)?, viewport: self.driver.viewport() };
        let path = Url::parse(&self.address).map(|url| self.setup.secrets.mask(url.path())).unwrap_or_default();
        let notices = self.sightings.notices_as_said().iter().map(|words| self.setup.secrets.mask(words)).collect();
        let things = Inventory::of(&layout, layout.page, Some(&photo), &[]);
        Ok(Trace { step: self.step_index(), things, frame, path, notices })
    }
}
