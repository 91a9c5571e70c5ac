//! What Ctrl-C does to a bake.

use anyhow::Result;
use taffeta_bake::HiddenFolder;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Takes over the process's Ctrl-C handler, so it can be called only once.
pub fn remove_on_interrupt(folder: HiddenFolder) -> Result<()> {
    on_interrupt(move || folder.remove_and(|| exit_at_once(INTERRUPTED)))
}

/// Without exit handlers: a GPU driver's would free what the bake's own thread is still using.
#[cfg(unix)]
fn exit_at_once(code: i32) {
    // SAFETY: it only ends the process.
    unsafe { nix::libc::_exit(code) }
}

#[cfg(not(unix))]
fn exit_at_once(code: i32) {
    std::process::exit(code)
}

/// Under `nohup`, a hang-up stays ignored.
#[cfg(unix)]
fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    use nix::sys::signal::{SigHandler, Signal, signal};

    // SAFETY: ignoring a signal installs no function, and the one returned is never called.
    let ignore_hang_up = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    let was_ignored = matches!(ignore_hang_up()?, SigHandler::SigIgn);
    ctrlc::set_handler(handler)?;
    if was_ignored {
        ignore_hang_up()?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}
