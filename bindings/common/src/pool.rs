//! Threads that end with their owner.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, ErrorKind, Result};

const MAX_THREADS: usize = 1024;

/// Threads for updates and plans, which many worlds may share. Dropping the last clone waits until
/// they have ended, so none outlives a library that is then unloaded.
#[derive(Clone, Debug)]
pub struct Pool {
    // Dropping this tells the threads to end, so it must come first.
    pub(crate) rayon: Arc<ThreadPool>,
    _threads: Arc<Threads>,
}

#[derive(Debug)]
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Pool {
    /// Starts this many threads, or one for each core if that is 0.
    pub fn new(threads: usize) -> Result<Self> {
        if threads > MAX_THREADS {
            let message = format!("{threads} threads are more than the limit of {MAX_THREADS}");
            return Err(Error::argument(message));
        }
        let mut started = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
            started.0.push(thread::Builder::new().name("layersim".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let rayon = builder.build().map_err(|error| {
            Error::new(ErrorKind::System, format!("cannot start a thread: {error}"))
        })?;
        Ok(Self { rayon: Arc::new(rayon), _threads: Arc::new(started) })
    }

    /// Runs other work of the engine, such as loading a map, on these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.rayon.install(work)
    }
}
