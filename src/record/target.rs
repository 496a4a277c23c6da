//! A file to write that takes the place of an older one only once it holds something.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

pub(crate) struct Target {
    sink: Box<dyn Write + Send>,
    old: Old,
}

/// What still stands between the bytes written and the name asked for.
enum Old {
    Nothing,
    /// The bytes go to a file beside the one that they will replace.
    Beside {
        draft: PathBuf,
        path: PathBuf,
    },
    /// The folder takes no new file, so the old one is emptied at the first write.
    InPlace(File),
}

impl Target {
    /// Fails now if `path` cannot be written, and leaves what is there as it is.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let existing = match OpenOptions::new().write(true).open(path) {
            // A pipe or a device has nothing to lose, and must not be replaced.
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::stream(file)),
            Ok(file) => Some(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if existing.is_none() {
            // Tries the name itself, which may be one that no file can have.
            File::create(path)?;
        }
        let path = fs::canonicalize(path)?;
        if existing.is_none() {
            fs::remove_file(&path)?;
        }
        static DRAFTS: AtomicU32 = AtomicU32::new(0);
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".layersim-{}-{number}", std::process::id()));
        match (File::create(&draft), existing) {
            (Ok(file), existing) => {
                if let Some(old) = existing {
                    // Some file systems have no permissions to carry over.
                    let _ = file.set_permissions(old.metadata()?.permissions());
                }
                Ok(Self { sink: Box::new(file), old: Old::Beside { draft, path } })
            }
            (Err(error), Some(file)) if error.kind() == io::ErrorKind::PermissionDenied => {
                Ok(Self { sink: Box::new(file.try_clone()?), old: Old::InPlace(file) })
            }
            (Err(error), _) => Err(error),
        }
    }

    pub(crate) fn stream(sink: impl Write + Send + 'static) -> Self {
        Self { sink: Box::new(sink), old: Old::Nothing }
    }

    /// Gives the file its name. Writing may go on.
    pub(crate) fn commit(&mut self) -> io::Result<()> {
        match &self.old {
            Old::Nothing => {}
            Old::Beside { draft, path } => fs::rename(draft, path)?,
            Old::InPlace(file) => file.set_len(0)?,
        }
        self.old = Old::Nothing;
        Ok(())
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if matches!(self.old, Old::InPlace(_)) {
            self.commit()?;
        }
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Old::Beside { draft, .. } = &self.old {
            let _ = fs::remove_file(draft);
        }
    }
}

/// Whether two paths lead to one regular file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| match fs::canonicalize(path) {
        Ok(found) => found.is_file().then_some(found),
        Err(_) => {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        }
    };
    resolve(a).is_some_and(|a| resolve(b) == Some(a))
}
