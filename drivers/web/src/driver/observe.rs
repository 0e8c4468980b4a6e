//! Bringing the outline up to date, and learning what is still under way.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::dom;
use serde::Deserialize;
use truetap_driver::{Depth, DriverResult, Pending};

use super::WebDriver;
use crate::session::Document;

/// A message between frames can't be followed, so it is given this long to arrive.
const CROSS_FRAME_GRACE: Duration = Duration::from_millis(40);

#[derive(Deserialize, Default)]
#[serde(default)]
struct Report {
    /// A request's method and URL, or nothing for a timer.
    work: Vec<Option<(String, String)>>,
    drawing: bool,
    loading: bool,
    /// It has put off a thorough reading, as the action is young and still under way.
    partial: bool,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Snapshot {
    backend_node_id: i64,
    shadow_root_type: String,
    children: Vec<Snapshot>,
    shadow_roots: Vec<Snapshot>,
}

impl Snapshot {
    fn closed_roots(&self, found: &mut Vec<i64>) {
        found.extend((self.shadow_root_type == "closed").then_some(self.backend_node_id));
        self.shadow_roots.iter().chain(&self.children).for_each(|node| node.closed_roots(found));
    }
}

impl WebDriver {
    pub(super) async fn observe_documents(&self, depth: Depth) -> DriverResult<Vec<Pending>> {
        self.session.tab()?;
        if !self.session.state.lock().is_ready() {
            return Ok(vec![Pending::Navigation]);
        }
        let documents = self.documents();
        let reports = self.ask_each::<Report>(&documents, &format!("observe({})", depth == Depth::Thorough)).await?;
        if depth == Depth::Thorough && reports.iter().flatten().all(|report| !report.partial) {
            for document in documents.iter().filter(|document| document.started && !document.pierced) {
                self.discover_closed_roots(document).await?;
            }
        }
        self.session.link_frames().await?;

        let state = self.session.state.lock();
        state.fault.clone().map_or(Ok(()), Err)?;
        let top = state.top_document().map(|document| document.id);
        let answered = |(document, report): (&Document, &Option<Report>)| Some(document.id) == top && report.is_some();
        if !state.is_ready() || (top.is_some() && !documents.iter().zip(&reports).any(answered)) {
            return Ok(vec![Pending::Navigation]);
        }
        if !state.top_document().is_some_and(|document| document.started) {
            state.show_nothing();
        }
        let mut pending: Vec<Pending> = state.traffic.awaited().collect();
        for (document, report) in documents.iter().zip(reports) {
            let Some(report) = report else { continue };
            pending.extend(report.work.into_iter().map(|work| match work {
                Some((method, url)) => Pending::Request { method, url },
                None => Pending::Timer,
            }));
            pending.extend((report.loading && document.recent).then_some(Pending::Timer));
            pending.extend((report.drawing || report.partial).then_some(Pending::Transition));
        }
        let arrived = |document: &Document| documents.iter().all(|known| known.id != document.id);
        let unheard = documents.len() > 1 && state.action_began.elapsed() < CROSS_FRAME_GRACE;
        pending.extend((unheard || state.current_documents().iter().any(arrived)).then_some(Pending::Transition));
        Ok(pending)
    }

    /// No script hears of a closed shadow root that the parser makes, so the browser is asked for them.
    async fn discover_closed_roots(&self, document: &Document) -> DriverResult<()> {
        #[derive(Deserialize)]
        struct Described {
            node: Snapshot,
        }

        if let Some(known) = self.session.state.lock().frame(&document.frame).document.as_mut() {
            known.pierced = true;
        }
        let Some(root) = self.session.run(document, "mayHideRoots() ? document : null", false).await? else {
            return Ok(());
        };
        let Some(object) = root.object_id else { return Ok(()) };
        let describe = dom::DescribeNodeParams::builder().object_id(object).depth(-1).pierce(true).build();
        let call = self.session.connection.send(&document.session, describe);
        let mut roots = Vec::new();
        if let Some(Ok(Described { node })) = self.session.reply_unless(call, |state| !state.can_call(document)).await?
        {
            node.closed_roots(&mut roots);
        }
        for root in roots {
            self.session.call_on_node(document, root, "discover").await?;
        }
        Ok(())
    }
}
