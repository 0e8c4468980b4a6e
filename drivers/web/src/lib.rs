//! Truetap's web driver: Chromium over the DevTools protocol.
