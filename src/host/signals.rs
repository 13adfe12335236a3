//! Ctrl-C and requests to end, as flags that the run loop looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::{consts, flag};

use crate::debugger::{Attention, Trouble};

#[cfg(unix)]
const ENDING_SIGNALS: [i32; 3] = [consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const ENDING_SIGNALS: [i32; 1] = [consts::SIGTERM];

#[derive(Clone, Default)]
pub struct Signals {
    interrupted: Arc<AtomicBool>,
    /// The signal's number.
    ended: Arc<AtomicUsize>,
}

impl Signals {
    /// A signal that cannot be caught keeps its usual effect, so failures are of no interest.
    pub fn catch(debugging: bool) -> Self {
        let signals = Self::default();
        if !debugging {
            // If the first goes unheard, as when a write to a pipe is stuck, a second one works.
            let status = Trouble::INTERRUPTED.into();
            flag::register_conditional_shutdown(
                consts::SIGINT,
                status,
                signals.interrupted.clone(),
            )
            .ok();
        }
        flag::register(consts::SIGINT, signals.interrupted.clone()).ok();
        for signal in ENDING_SIGNALS {
            flag::register_usize(signal, signals.ended.clone(), signal as usize).ok();
        }
        signals
    }

    pub fn pending(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.ended.load(Ordering::Relaxed) != 0
    }

    pub fn take(&self) -> Option<Attention> {
        match self.ended.load(Ordering::Relaxed) {
            0 => (self.interrupted.swap(false, Ordering::Relaxed)).then_some(Attention::BreakIn),
            signal => Some(Attention::Leave(128 + signal as u8)),
        }
    }
}
