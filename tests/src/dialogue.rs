//! Talking to a running binary, through pipes or a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, Output};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use rustix::process::Signal;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::Running;
use crate::processes::holds_in_time;

pub struct Dialogue {
    running: Running,
    input: Option<File>,
    heard: Arc<Mutex<Vec<u8>>>,
    listener: JoinHandle<()>,
    /// How much of what was heard has been waited for already.
    passed: usize,
}

impl Dialogue {
    pub fn through_pipes(command: Command) -> Dialogue {
        let ((their_input, input), (output, their_output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let file = |end: OwnedFd| File::from(end);
        Dialogue::start(
            command,
            [file(their_input.into()), file(their_output.into())],
            file(input.into()),
            file(output.into()),
        )
    }

    pub fn in_terminal(mut command: Command) -> Dialogue {
        let ours = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap());
        grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
        tcsetwinsize(&ours, Winsize { ws_row: 50, ws_col: 160, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = ptsname(&ours, Vec::new()).unwrap().into_string().unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let theirs = File::from(rustix::fs::open(name, flags, rustix::fs::Mode::empty()).unwrap());
        command.env("TERM", "xterm").env_remove("NO_COLOR").env_remove("CLICOLOR");
        Dialogue::start(command, [theirs.try_clone().unwrap(), theirs], ours.try_clone().unwrap(), ours)
    }

    fn start(mut command: Command, [stdin, stdout]: [File; 2], input: File, mut output: File) -> Dialogue {
        let child = command.stdin(stdin).stderr(stdout.try_clone().unwrap()).stdout(stdout).spawn().unwrap();
        let heard = Arc::new(Mutex::new(Vec::new()));
        let written = heard.clone();
        let listener = std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                written.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Dialogue { running: Running::of(child), input: Some(input), heard, listener, passed: 0 }
    }

    pub fn type_keys(&mut self, keys: &str) -> &mut Dialogue {
        self.input.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn say(&mut self, line: &str) -> &mut Dialogue {
        self.type_keys(&format!("{line}\n"))
    }

    /// Waits for these words, and returns all that came since the last that were waited for.
    #[track_caller]
    pub fn hear(&mut self, words: &str) -> String {
        let rest = || self.heard.lock().unwrap()[self.passed..].to_vec();
        let end =
            |rest: &[u8]| rest.windows(words.len()).position(|it| it == words.as_bytes()).map(|at| at + words.len());
        let has_come = holds_in_time(|| end(&rest()).is_some());
        let mut rest = rest();
        assert!(has_come, "{words:?} is not in:\n{}", String::from_utf8_lossy(&rest));
        rest.truncate(end(&rest).unwrap());
        self.passed += rest.len();
        String::from_utf8_lossy(&rest).into_owned()
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Dialogue {
        self.running.signal(signal);
        self
    }

    /// Ends the input, and waits for the binary to end.
    pub fn finish(mut self) -> Output {
        self.input = None;
        let status = self.running.finish().status;
        self.listener.join().unwrap();
        Output { status, stdout: std::mem::take(&mut self.heard.lock().unwrap()), stderr: Vec::new() }
    }
}
