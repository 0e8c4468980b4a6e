//! Getting a device ready for scripts.

use std::path::PathBuf;

use tokio::runtime::Handle;
use truetap_bindings::{Casting, Limits, Persona, STACK_BYTES};
use truetap_driver::{Platform, Profile};
use truetap_evidence::Failure;
use truetap_steps::{Setup, Tester};

use crate::{Plan, Problem};

/// Runs some work on a thread that is deep enough for scripts.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    let done = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()?.join().ok()
    });
    done.ok_or_else(|| Problem::new("can't run scripts", "the thread that runs them failed"))
}

/// A device as it is wanted.
pub struct Device {
    pub profile: Profile,
    pub setup: Setup,
    persona: Persona,
}

impl Plan {
    /// `out` is the folder for pictures.
    pub fn device(&self, mut profile: Profile, persona: Persona, out: PathBuf) -> Device {
        let mut setup = Setup::new(self.project.root.clone(), out);
        self.configure(&mut setup);
        persona.shape(&mut profile, &mut setup);
        Device { profile, setup, persona }
    }

    /// Gives a device this version's settings.
    pub fn configure(&self, setup: &mut Setup) {
        let settings = &self.settings;
        (setup.base_url, setup.timeout) = (settings.base_url.clone(), settings.timeout);
        (setup.dead_tap, setup.ignore_requests) = (settings.dead_tap, settings.ignore_requests.clone());
        (setup.counsel, setup.origins) = (self.counsel.clone(), settings.model.origins.clone());
        setup.secrets = self.library.inputs.secrets.clone();
    }

    pub fn open(
        &self,
        Device { profile, setup, persona }: Device,
        platform: &dyn Platform,
        limits: Limits,
        runtime: &Handle,
    ) -> Result<Casting<'static>, Box<Failure>> {
        let device = runtime.block_on(Tester::open(platform, profile, setup))?;
        Ok(Casting { library: self.library.clone(), persona, device, logins: None, limits, runtime: runtime.clone() })
    }
}
