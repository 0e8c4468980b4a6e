//! Truetap's reports: terminal, JSON, JUnit and HTML.
