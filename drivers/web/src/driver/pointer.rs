//! The mouse and the finger.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType as Mouse, MouseButton, SetInterceptDragsParams,
};
use serde_json::json;
use truetap_driver::{Aim, DriverResult, Point, Spot};

use super::WebDriver;
use crate::connection::Call;

pub const HOLD: Duration = Duration::from_millis(800);
/// A finger that rests before it lifts leaves no momentum.
const REST: Duration = Duration::from_millis(100);
const STROKE_STEPS: u32 = 6;

fn along(from: Point, to: Point, step: u32) -> Point {
    let share = f64::from(step) / f64::from(STROKE_STEPS);
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

impl WebDriver {
    fn mouse(&self, kind: Mouse, at: Point, held: bool, clicks: i64) -> DriverResult<Call> {
        let mut event = DispatchMouseEventParams::new(kind, at.x, at.y);
        event.button = Some(if held || clicks > 0 { MouseButton::Left } else { MouseButton::None });
        (event.buttons, event.click_count, event.force) = (Some(held.into()), Some(clicks), held.then_some(0.5));
        self.session.send_to_tab(event)
    }

    /// The typed command drops the empty list of points that `touchEnd` needs.
    fn touch(&self, kind: &str, at: Option<Point>) -> DriverResult<Call> {
        let points: Vec<_> = at.iter().map(|at| json!({ "x": at.x, "y": at.y })).collect();
        let event = json!({ "type": kind, "touchPoints": points });
        Ok(self.session.connection.send_raw(&self.session.tab()?.session, "Input.dispatchTouchEvent", event))
    }

    pub(super) fn arrive(&self, at: Point) -> DriverResult<Call> {
        self.mouse(Mouse::MouseMoved, at, false, 0)
    }

    fn press(&self, at: Point, clicks: i64) -> DriverResult<Call> {
        match self.session.profile.touch {
            true => self.touch("touchStart", Some(at)),
            false => self.mouse(Mouse::MousePressed, at, true, clicks),
        }
    }

    fn slide(&self, to: Point) -> DriverResult<Call> {
        match self.session.profile.touch {
            true => self.touch("touchMove", Some(to)),
            false => self.mouse(Mouse::MouseMoved, to, true, 0),
        }
    }

    fn lift(&self, at: Point, clicks: i64) -> DriverResult<Call> {
        match self.session.profile.touch {
            true => self.touch("touchEnd", None),
            false => self.mouse(Mouse::MouseReleased, at, false, clicks),
        }
    }

    /// The events go out together: awaited one by one, a move alone would cost a frame.
    pub(super) async fn click(&self, at: Point, times: i64, hold: Duration) -> DriverResult<()> {
        let mut calls = Vec::new();
        if !self.session.profile.touch {
            calls.push(self.arrive(at)?);
        }
        for count in 1..=times {
            calls.push(self.press(at, count)?);
            if !hold.is_zero() || self.session.profile.touch {
                self.session.finish(std::mem::take(&mut calls)).await?;
            }
            if !hold.is_zero() {
                tokio::time::sleep(hold).await;
            }
            calls.push(self.lift(at, count)?);
        }
        self.session.finish(calls).await
    }

    /// With a mouse, what scrolls is swiped with the wheel, and anything else is dragged.
    pub(super) async fn swipe(&self, from: Point, to: Point) -> DriverResult<()> {
        let across = (to.x - from.x).abs() > (to.y - from.y).abs();
        if !self.session.profile.touch {
            let scrolls = self.ask_top(&format!("scrollsAt({}, {}, {across})", from.x, from.y)).await?;
            let arriving = self.arrive(from)?;
            if !across || scrolls == Some(true) {
                let mut wheel = DispatchMouseEventParams::new(Mouse::MouseWheel, from.x, from.y);
                (wheel.delta_x, wheel.delta_y) = (Some(from.x - to.x), Some(from.y - to.y));
                self.session.finish([arriving, self.session.send_to_tab(wheel)?]).await?;
                return self.next_frame().await;
            }
        }
        self.drag(from, Spot { point: to, element: None }).await
    }

    pub(super) async fn drag(&self, from: Point, to: Spot) -> DriverResult<()> {
        self.session.state.lock().dragged = None;
        // Headless Chromium has no system to carry an HTML drag, so it hands the data over.
        let intercepting = self.session.send_to_tab(SetInterceptDragsParams::new(true))?;
        self.session.finish([intercepting, self.press(from, 1)?]).await?;
        let mut end = to.point;
        let mut start = from;
        if let Some(element) = to.element {
            let length = (end.x - from.x).hypot(end.y - from.y).max(1.0);
            start = Point { x: from.x + (end.x - from.x) * 8.0 / length, y: from.y + (end.y - from.y) * 8.0 / length };
            self.session.finish([self.slide(start)?]).await?;
            self.next_frame().await?;
            end = match self.aim_steadily(element).await? {
                Aim::Ready { point, .. } => point,
                Aim::Covered { rect, .. } | Aim::Moving { rect } => rect.centre(),
                Aim::OutOfReach { .. } | Aim::Gone => end,
            };
            self.ask_about::<bool>(element, "expectNothing", "").await?;
        }
        for step in (1..=STROKE_STEPS).chain([STROKE_STEPS]) {
            if self.session.state.lock().dragged.is_none() {
                self.session.finish([self.slide(along(start, end, step))?]).await?;
            }
        }
        let dragged = self.session.state.lock().dragged.take();
        if let Some(data) = dragged {
            for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
                let event = json!({ "type": kind, "x": end.x, "y": end.y, "data": data });
                let session = self.session.tab()?.session;
                self.session
                    .finish([self.session.connection.send_raw(&session, "Input.dispatchDragEvent", event)])
                    .await?;
                self.next_frame().await?;
            }
        } else {
            tokio::time::sleep(REST).await;
        }
        self.session.finish([self.lift(end, 1)?, self.session.send_to_tab(SetInterceptDragsParams::new(false))?]).await
    }
}
