//! Pictures of the page.

use base64::prelude::*;
use chromiumoxide_cdp::cdp::browser_protocol::page;
use serde::Deserialize;
use serde::de::IgnoredAny;
use truetap_driver::{Area, DriverError, DriverResult, Rect, Shot};

use super::WebDriver;

/// The tallest picture that Chromium draws, in device pixels.
const TALLEST: f64 = 16384.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metrics {
    css_visual_viewport: page::VisualViewport,
    css_content_size: ContentSize,
}

#[derive(Deserialize)]
struct ContentSize {
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
struct Captured {
    data: String,
}

impl WebDriver {
    pub(super) async fn photograph(&self, area: Area, still: bool) -> DriverResult<Shot> {
        if !self.session.state.lock().is_ready() {
            return Err(DriverError::Unanswered("the page is still loading".to_owned()));
        }
        let stilled = if still { self.documents() } else { Vec::new() };
        self.ask_each::<IgnoredAny>(&stilled, "holdStill()").await?;
        let shot = self.capture(area).await;
        self.ask_each::<IgnoredAny>(&stilled, "letGo()").await?;
        shot
    }

    async fn capture(&self, area: Area) -> DriverResult<Shot> {
        let session = &self.session;
        let metrics: Metrics = session.reply(session.send_to_tab(page::GetLayoutMetricsParams {})?).await?;
        let (view, content) = (metrics.css_visual_viewport, metrics.css_content_size);
        let viewport = Rect { x: 0.0, y: 0.0, width: view.client_width, height: view.client_height };
        let rect = match area {
            Area::Viewport => viewport,
            Area::FullPage => Rect { x: -view.page_x, y: -view.page_y, width: content.width, height: content.height },
            Area::Region(rect) => {
                let (x, y) = (rect.x.round(), rect.y.round());
                Rect { x, y, width: rect.width.round().max(1.0), height: rect.height.round().max(1.0) }
            }
        };
        if rect.height.max(rect.width) * session.profile.scale > TALLEST {
            let size = format!("{}x{}", rect.width, rect.height);
            return Err(DriverError::Refused(format!(
                "a picture of {size} is past the limit of {TALLEST} pixels a side"
            )));
        }
        let mut capture = page::CaptureScreenshotParams::builder().optimize_for_speed(true).build();
        if area != Area::Viewport {
            let Rect { x, y, width, height } = rect.shifted(view.page_x, view.page_y);
            capture.clip = Some(page::Viewport { x, y, width, height, scale: 1.0 });
            capture.capture_beyond_viewport = Some(viewport.union(&rect) != viewport);
        }
        let Captured { data } = session.reply(session.send_to_tab(capture)?).await?;
        let png = BASE64_STANDARD
            .decode(data)
            .map_err(|error| DriverError::Refused(format!("unreadable screenshot: {error}")))?;
        Ok(Shot { png, rect })
    }
}
