//! The caller's pointers, checked as far as they can be. `name` is the parameter's, for the error.

use std::ffi::{CStr, c_char};

use layersim_bindings::{Error, Result};

fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    match pointer {
        _ if pointer.is_null() => Err(Error::argument(format!("`{name}` is null"))),
        _ if !pointer.is_aligned() => Err(Error::argument(format!("`{name}` is not aligned"))),
        _ => Ok(()),
    }
}

pub(crate) unsafe fn one<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name).map(|()| &*pointer)
}

/// An empty array may be null.
pub(crate) unsafe fn many<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::argument(format!("`{name}` cannot have {count} elements")));
    }
    check(pointer, name).map(|()| std::slice::from_raw_parts(pointer, count))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| Error::argument(format!("`{name}` is not UTF-8")))
}

/// Frees what [`Out::put_handle`] gave out.
pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(Box::from_raw(handle));
    }
}

/// A place for a result. It is checked first, so that a call that lacks one changes nothing.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub(crate) unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        check(pointer, name).map(|()| Self(pointer))
    }

    /// It never fails, and serves as a call's last expression.
    pub(crate) fn put(self, value: T) -> Result<()> {
        // SAFETY: the caller of `new` vouched for it.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

impl<T> Out<*mut T> {
    /// The handle is null unless `make` succeeds, so it can always be freed.
    pub(crate) fn put_handle(self, make: impl FnOnce() -> Result<Box<T>>) -> Result<()> {
        Self(self.0).put(std::ptr::null_mut())?;
        self.put(Box::into_raw(make()?))
    }
}

/// The caller's array for a list, which takes what fits, and the place for the list's full length.
pub(crate) struct Buffer<T> {
    start: *mut T,
    capacity: usize,
    count: Out<usize>,
}

impl<T> Buffer<T> {
    pub(crate) unsafe fn new(start: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        if capacity > 0 {
            check(start, "buffer")?;
        }
        Ok(Self { start, capacity, count: Out::new(count, "count")? })
    }

    pub(crate) fn put(self, items: impl IntoIterator<Item = T>) -> Result<()> {
        let count = items.into_iter().fold(0, |count, item| {
            if count < self.capacity {
                // SAFETY: the caller of `new` vouched for this many.
                unsafe { self.start.add(count).write(item) };
            }
            count + 1
        });
        self.count.put(count)
    }
}

impl Buffer<c_char> {
    /// What is written ends in a 0 after a whole character. The count includes the 0.
    pub(crate) fn put_text(self, text: &str) -> Result<()> {
        let room = self.capacity.saturating_sub(1).min(text.len());
        let cut = (0..=room).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let bytes = text.bytes().take(cut).chain(std::iter::repeat(0));
        self.put(bytes.take(text.len() + 1).map(|byte| byte as c_char))
    }
}
