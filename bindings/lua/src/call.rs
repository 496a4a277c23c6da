//! One call's arguments, taken in order and checked.

use std::ffi::c_int;
use std::path::PathBuf;

use layersim::Pos;
use layersim_bindings::{Error, Result, names, numbers};

use crate::object::Object;
use crate::stack::Stack;
use crate::value::{MOST_WHOLE, Value};

/// A type that an argument can have. `name` is the argument's, for the error.
pub trait Argument: Sized {
    fn read(value: Value, name: &str) -> Result<Self>;
}

#[cold]
fn wrong(name: &str, wanted: &str, value: &Value) -> Error {
    Error::argument(format!("{name} must be {wanted}, not {value}"))
}

macro_rules! whole_arguments {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            #[inline(always)]
            fn read(value: Value, name: &str) -> Result<Self> {
                match value {
                    Value::Integer(number @ 0..=MOST_WHOLE) => numbers::whole(name, number),
                    _ => {
                        let most = (Self::MAX as u64).min(MOST_WHOLE as u64);
                        Err(wrong(name, &format!("a whole number from 0 to {most}"), &value))
                    }
                }
            }
        }
    )*};
}
whole_arguments!(u8, u16, u32, u64, usize);

impl Argument for f64 {
    fn read(value: Value, name: &str) -> Result<Self> {
        match value {
            Value::Integer(number) => Ok(number as f64),
            Value::Number(number) => Ok(number),
            _ => Err(wrong(name, "a number", &value)),
        }
    }
}

impl Argument for bool {
    fn read(value: Value, name: &str) -> Result<Self> {
        if let Value::Flag(flag) = value { Ok(flag) } else { Err(wrong(name, "a boolean", &value)) }
    }
}

/// A string's bytes.
impl Argument for Vec<u8> {
    fn read(value: Value, name: &str) -> Result<Self> {
        if let Value::Text(text) = value { Ok(text) } else { Err(wrong(name, "a string", &value)) }
    }
}

impl Argument for String {
    fn read(value: Value, name: &str) -> Result<Self> {
        Self::from_utf8(Argument::read(value, name)?)
            .map_err(|_| Error::argument(format!("{name} is not UTF-8")))
    }
}

impl Argument for PathBuf {
    fn read(value: Value, name: &str) -> Result<Self> {
        #[cfg(unix)]
        let text: std::ffi::OsString =
            std::os::unix::ffi::OsStringExt::from_vec(Argument::read(value, name)?);
        #[cfg(not(unix))]
        let text: String = Argument::read(value, name)?;
        Ok(text.into())
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: Value, name: &str) -> Result<Self> {
        if let Value::Nil = value { Ok(None) } else { T::read(value, name).map(Some) }
    }
}

/// The arguments that are yet to be taken.
pub struct Call {
    stack: Stack,
    taken: c_int,
}

impl Call {
    pub fn new(stack: Stack) -> Self {
        Self { stack, taken: 0 }
    }

    fn next(&mut self) -> c_int {
        self.taken += 1;
        self.taken
    }

    /// Lends the first argument to `work`. A panic there closes it.
    pub fn with_object<T>(
        &mut self,
        work: impl FnOnce(&mut Object, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let foreign = || Error::argument("this is no map or world; is a `.` meant to be a `:`?");
        let slot = self.stack.slot().ok_or_else(foreign)?;
        let mut object = slot.take().ok_or_else(|| Error::state("the world is closed"))?;
        self.taken = 1;
        let outcome = work(&mut object, self);
        *self.stack.slot().ok_or_else(foreign)? = Some(object);
        outcome
    }

    /// Closes the first argument, and gives what it held.
    pub fn take_object(&mut self) -> Option<Box<Object>> {
        self.stack.slot()?.take()
    }

    pub fn get<T: Argument>(&mut self, name: &str) -> Result<T> {
        let index = self.next();
        T::read(self.stack.value(index), name)
    }

    /// Three arguments.
    pub fn position(&mut self) -> Result<Pos> {
        Ok(Pos::new(self.get("x")?, self.get("y")?, self.get("layer")?))
    }

    pub fn list<T: Argument>(&mut self, name: &str) -> Result<Vec<T>> {
        let (index, mut items) = (self.next(), Vec::new());
        let read = self.stack.items(index, |number, value| {
            // The error starts with the name, which is made only if there is one.
            let named = |error| Error::argument(format!("{name}[{number}]{error}"));
            T::read(value, "").map(|item| items.push(item)).map_err(named)
        });
        read.ok_or_else(|| wrong(name, "a table", &self.stack.value(index)))?.map(|()| items)
    }

    /// A flat list with `N` numbers for each entity.
    pub fn rows<T: Argument, const N: usize>(&mut self, name: &str) -> Result<Vec<T>> {
        let numbers = self.list(name)?;
        match numbers.len() {
            count if count.is_multiple_of(N) => Ok(numbers),
            count => Err(Error::argument(format!(
                "{name} must have {N} numbers for each entity, but has {count} in all"
            ))),
        }
    }

    /// A table with names for keys, in the order of those. `nil` has none.
    pub fn fields(&mut self, name: &str) -> Result<Vec<(String, Value)>> {
        let index = self.next();
        let pairs = match (self.stack.pairs(index), self.stack.value(index)) {
            (None, Value::Nil) => Vec::new(),
            (pairs, value) => pairs.ok_or_else(|| wrong(name, "a table", &value))?,
        };
        let what = format!("a key of {name}");
        let named = |(key, value)| Ok((Argument::read(key, &what)?, value));
        let mut fields = pairs.into_iter().map(named).collect::<Result<Vec<(String, _)>>>()?;
        fields.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(fields)
    }

    /// A table that has no keys but `known`.
    pub fn options(&mut self, known: &[&str]) -> Result<Options> {
        let fields = self.fields("the options")?;
        for (key, _) in &fields {
            names::choose("option", key, known.iter().map(|&name| (name, ())))?;
        }
        Ok(Options(fields))
    }
}

pub struct Options(Vec<(String, Value)>);

impl Options {
    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        let found = self.0.iter().find(|(key, _)| key == name);
        T::read(found.map_or(Value::Nil, |(_, value)| value.clone()), name)
    }

    /// False unless it is given.
    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get::<Option<bool>>(name)? == Some(true))
    }
}
