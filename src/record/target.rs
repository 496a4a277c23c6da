//! A file to write that takes the place of an older one only when it is told to.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use tempfile::TempPath;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Every draft of this process, each removed as it is dropped. A folder changes only while this is
/// locked, so that [`Target::abandon_all`] finds no step half done.
static DRAFTS: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<TempPath>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Target {
    sink: Box<dyn Write + Send>,
    draft: Option<Draft>,
}

/// Where the bytes wait for the name that was asked for.
enum Draft {
    Beside {
        draft: PathBuf,
        path: PathBuf,
    },
    /// The folder takes no new file, so the draft has no name, and is copied into the older one.
    Elsewhere {
        draft: File,
        older: File,
    },
}

impl Target {
    /// Fails now if `path` cannot be written, and leaves what is there as it is.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        // A file that the shell has opened is the shell's to empty or to keep.
        if Self::is_redirected_stdout(path) {
            return Ok(Self::stream(io::stdout()));
        } else if is_behind(Handle::stderr(), path) {
            return Ok(Self::stream(io::stderr()));
        } else if Self::names_a_descriptor(path) {
            return File::options().append(true).open(path).map(Self::stream);
        }
        let older = match File::options().write(true).open(path) {
            // A pipe or a device has nothing to lose, and must not be replaced.
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::stream(file)),
            Ok(file) => Some(file),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (mut drafts, real) = (drafts(), resolve(path)?);
        if older.is_none() {
            // Tries the name itself, which may be one that no file can have.
            File::create(path)?;
            fs::remove_file(&real)?;
        }
        // Made as any new file is, since it will be one: temporary files are private.
        let beside = tempfile::Builder::new()
            .prefix(".layersim-")
            .make_in(real.parent().unwrap_or(&real), |draft| File::create_new(draft));
        match (beside, older) {
            (Ok(beside), older) => {
                let (file, name) = beside.into_parts();
                if let Some(older) = older {
                    // Some file systems have no permissions to carry over.
                    let _ = file.set_permissions(older.metadata()?.permissions());
                }
                let draft = Some(Draft::Beside { draft: name.to_path_buf(), path: real });
                drafts.push(name);
                Ok(Self { sink: Box::new(file), draft })
            }
            (Err(error), Some(older)) if error.kind() == ErrorKind::PermissionDenied => {
                let draft = tempfile::tempfile()?;
                let sink = Box::new(draft.try_clone()?);
                Ok(Self { sink, draft: Some(Draft::Elsewhere { draft, older }) })
            }
            (Err(error), _) => Err(error),
        }
    }

    pub(crate) fn stream(sink: impl Write + Send + 'static) -> Self {
        Self { sink: Box::new(sink), draft: None }
    }

    /// Gives the file its name. Writing may go on.
    pub(crate) fn commit(&mut self) -> io::Result<()> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        let mut drafts = drafts();
        match draft {
            Draft::Beside { draft, path } => {
                let ours = drafts.extract_if(.., |it| **it == draft).next();
                Ok(ours.ok_or(ErrorKind::NotFound)?.persist(path)?)
            }
            Draft::Elsewhere { mut draft, mut older } => {
                draft.rewind()?;
                older.set_len(0)?;
                io::copy(&mut draft, &mut older)?;
                self.sink = Box::new(older);
                Ok(())
            }
        }
    }

    /// Removes every draft, for a process that is about to end. Whoever then tries to make or
    /// commit one waits for ever.
    #[cfg(feature = "cli")]
    pub(crate) fn abandon_all() {
        let mut drafts = drafts();
        drafts.clear();
        std::mem::forget(drafts);
    }

    /// Whether standard output goes to a regular file, and `path` leads to that.
    pub(crate) fn is_redirected_stdout(path: &Path) -> bool {
        is_behind(Handle::stdout(), path)
    }

    /// Whether `path` stands for something that this process was given open.
    pub(crate) fn names_a_descriptor(path: &Path) -> bool {
        let names = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
        names.iter().any(|name| path.starts_with(name))
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Some(Draft::Beside { draft, .. }) = &self.draft {
            drafts().retain(|it| **it != *draft);
        }
    }
}

fn is_behind(stream: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && stream.is_ok_and(|it| Handle::from_path(path).is_ok_and(|file| file == it))
}

/// The path without links of a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(std::path::absolute(path)?), follow);
    let end = links.take(MAX_LINKS + 1).last().unwrap_or_default();
    let (folder, name) = end.parent().zip(end.file_name()).ok_or(ErrorKind::InvalidFilename)?;
    Ok(folder.canonicalize()?.join(name))
}

/// Whether two paths lead to one regular file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing opens both, which the other end of a pipe would notice.
    [a, b].iter().all(|path| path.is_file() || !path.exists())
        && same_file::is_same_file(a, b)
            .unwrap_or_else(|_| resolve(a).is_ok_and(|a| resolve(b).is_ok_and(|b| a == b)))
}
