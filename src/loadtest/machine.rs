//! What a test ran on, and how much memory it took.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::Simd;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Machine {
    pub cpu: String,
    pub threads: usize,
    pub simd: String,
    /// "release" or "debug".
    pub build: String,
    pub layersim: String,
}

impl Machine {
    pub(super) fn this_one(most: Option<Simd>) -> Self {
        let levels = Simd::available().filter(|&level| most.is_none_or(|most| level <= most));
        Self {
            cpu: cpu_name().unwrap_or_else(|| std::env::consts::ARCH.into()),
            threads: rayon::current_num_threads(),
            simd: levels.last().unwrap_or(Simd::Portable).to_string(),
            build: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
            layersim: env!("CARGO_PKG_VERSION").into(),
        }
    }
}

fn cpu_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
        let name = sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?.stdout;
        return Some(String::from_utf8(name).ok()?.trim().into())
            .filter(|it: &String| !it.is_empty());
    }
    field("/proc/cpuinfo", "model name").or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
}

/// The value of the first line `key: value`.
fn field(file: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().into())
}

/// Makes [`peak_memory`] forget earlier runs, and says whether this system can.
pub(super) fn forget_peak_memory() -> bool {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it takes no pointer, and gives back only pages that hold no allocation.
    unsafe {
        libc::malloc_trim(0);
    }
    // See proc(5): 5 resets the peak of the resident set to its present size.
    cfg!(target_os = "linux") && fs::write("/proc/self/clear_refs", "5").is_ok()
}

/// The most bytes that this process has had resident.
pub(super) fn peak_memory() -> Option<u64> {
    let kibibytes = |text: String| text.strip_suffix("kB")?.trim().parse::<u64>().ok();
    let linux = field("/proc/self/status", "VmHWM").and_then(kibibytes);
    linux.map(|size| size * 1024).or_else(resource_usage)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn resource_usage() -> Option<u64> {
    // SAFETY: the struct is plain integers, for which zero is valid, and outlives the call.
    let (status, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_SELF, &mut usage), usage)
    };
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    (status == 0).then_some(usage.ru_maxrss as u64 * unit)
}

#[cfg(not(unix))]
fn resource_usage() -> Option<u64> {
    None
}
