//! From an empty cluster to a converged one, through the user's own `kubectl`, `helm` and `git`.
//!
//! 1. `blueprint` reads from the repository what is to be installed.
//! 2. `preflight` finds everything that stands in the way, and changes nothing.
//! 3. `steps` lists the commands. Each can be repeated, so a second run goes on where one stopped.
//! 4. `wait` follows Argo CD and then its `apps`, and `stuck` says what blocks them.
//! 5. Meanwhile, `resume` starts the syncs that Argo CD has given up.

mod apps;
mod blueprint;
mod compatibility;
mod install;
mod kubectl;
mod manifests;
mod ownership;
mod preflight;
mod remote;
mod resume;
pub mod secrets;
mod steps;
mod stuck;
mod wait;

pub use apps::{LiveApp, Progress};
pub use blueprint::Blueprint;
pub use kubectl::{KubeContext, Kubectl};
pub use preflight::{Cluster, Preflight};
pub use steps::{Step, steps};
pub use stuck::causes;
pub use wait::{Convergence, Watch};
