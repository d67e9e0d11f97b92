//! Fault injection, in debug builds only.
//!
//! `PLANEWRIGHT_FAULT=fail:N` makes the Nth write step fail as on a full disk.
//! `PLANEWRIGHT_FAULT=kill:N` ends the process there with code 137 and no clean-up.

use std::io;

#[cfg(debug_assertions)]
pub fn step() -> io::Result<()> {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicUsize, Ordering};

    static STEPS: AtomicUsize = AtomicUsize::new(1);
    static FAULT: LazyLock<Option<(String, usize)>> = LazyLock::new(|| {
        let setting = std::env::var("PLANEWRIGHT_FAULT").ok()?;
        let (kind, step) = setting.split_once(':')?;
        Some((kind.to_owned(), step.parse().ok()?))
    });

    match &*FAULT {
        Some((kind, step)) if *step == STEPS.fetch_add(1, Ordering::Relaxed) => {
            if kind == "kill" {
                std::process::exit(137);
            }
            Err(io::Error::new(io::ErrorKind::StorageFull, "injected fault"))
        }
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
pub fn step() -> io::Result<()> {
    Ok(())
}
