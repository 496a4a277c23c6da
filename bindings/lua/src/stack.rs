//! Reading Lua's stack, and pushing on it.
//!
//! Lua raises an error by a long jump, which must pass no Rust value that has a destructor. So
//! arguments are read only by functions that neither raise nor allocate, and so run no finalizer
//! either. Results are pushed later, under `lua_pcall`, by frames that own nothing.

use std::ffi::{CStr, c_int};
use std::{ptr, slice};

use mlua_sys::*;

use crate::object::Slot;
use crate::value::{Reply, Value};

/// Every function of the library has the metatable of all objects as this upvalue.
pub const METATABLE: c_int = lua_upvalueindex(1);

/// The arguments of a running function of the library. They count from 1.
pub struct Stack {
    state: *mut lua_State,
    count: c_int,
}

impl Stack {
    /// # Safety
    ///
    /// `state` is that of a running function of the library, which outlives this and runs no Lua
    /// code meanwhile. Such a function has 20 free places on its stack.
    pub unsafe fn new(state: *mut lua_State) -> Self {
        // SAFETY: the state is valid.
        Self { state, count: unsafe { lua_gettop(state) } }
    }

    fn kind(&self, index: c_int) -> c_int {
        // SAFETY: the index is that of an argument.
        let kind = || unsafe { lua_type(self.state, index) };
        if (1..=self.count).contains(&index) { kind() } else { LUA_TNIL }
    }

    pub fn value(&self, index: c_int) -> Value {
        match self.kind(index) {
            LUA_TNIL => Value::Nil,
            // SAFETY: there is such an argument.
            _ => unsafe { read(self.state, index) },
        }
    }

    /// Gives each item of a list and its number. `None` if the argument is no table.
    pub fn items<E>(
        &self,
        index: c_int,
        mut take: impl FnMut(c_int, Value) -> Result<(), E>,
    ) -> Option<Result<(), E>> {
        // SAFETY: it is a table, and each item is popped before the next is pushed.
        (self.kind(index) == LUA_TTABLE).then(|| unsafe {
            let length = c_int::try_from(lua_rawlen(self.state, index)).unwrap_or(c_int::MAX);
            (1..=length).try_for_each(|number| {
                lua_rawgeti(self.state, index, number as lua_Integer);
                let item = read(self.state, -1);
                lua_pop(self.state, 1);
                take(number, item)
            })
        })
    }

    /// A table's keys and values. `None` if the argument is no table.
    pub fn pairs(&self, index: c_int) -> Option<Vec<(Value, Value)>> {
        // SAFETY: it is a table, and `lua_next` is given back each key unchanged.
        (self.kind(index) == LUA_TTABLE).then(|| unsafe {
            let mut pairs = Vec::new();
            lua_pushnil(self.state);
            while lua_next(self.state, index) != 0 {
                pairs.push((read(self.state, -2), read(self.state, -1)));
                lua_pop(self.state, 1);
            }
            pairs
        })
    }

    /// The memory of the first argument, if that is an object.
    pub fn slot(&mut self) -> Option<&mut Slot> {
        // SAFETY: only `push` gives out this metatable, to a userdata that holds a `Slot`. The
        // stack keeps it alive, and no Lua code runs that could reach it a second time.
        unsafe {
            if self.kind(1) != LUA_TUSERDATA || lua_getmetatable(self.state, 1) == 0 {
                return None;
            }
            let is_ours = lua_rawequal(self.state, -1, METATABLE) != 0;
            lua_pop(self.state, 1);
            is_ours.then(|| &mut *lua_touserdata(self.state, 1).cast())
        }
    }
}

/// # Safety
///
/// There is a value at `index`.
#[inline(always)]
unsafe fn read(state: *mut lua_State, index: c_int) -> Value {
    // SAFETY: each call suits the value's type, so none converts it. Type names are static.
    unsafe {
        match lua_type(state, index) {
            LUA_TNUMBER => {
                let mut is_integer = 0;
                match lua_tointegerx(state, index, &mut is_integer) {
                    _ if is_integer == 0 => Value::Number(lua_tonumber(state, index)),
                    integer => Value::Integer(integer),
                }
            }
            LUA_TNIL => Value::Nil,
            LUA_TBOOLEAN => Value::Flag(lua_toboolean(state, index) != 0),
            LUA_TSTRING => {
                let mut length = 0;
                let start = lua_tolstring(state, index, &mut length);
                Value::Text(slice::from_raw_parts(start.cast(), length).to_vec())
            }
            kind => Value::Other(CStr::from_ptr(lua_typename(state, kind)).to_str().unwrap_or("")),
        }
    }
}

/// Replaces the top of the stack with `reply`. A table that is there is filled again, at any depth.
///
/// # Safety
///
/// The running function has [`METATABLE`], and may be left by a long jump.
pub unsafe fn push(state: *mut lua_State, reply: &mut Reply) {
    // SAFETY: nothing here has a destructor, and replies nest far less deeply than the stack's 20
    // free places. An object stays with `reply` until its userdata is there to take it.
    unsafe {
        let is_table = matches!(reply, Reply::List(_) | Reply::Fields(_));
        let is_reused = is_table && lua_type(state, -1) == LUA_TTABLE;
        if !is_reused {
            lua_pop(state, 1);
        }
        match reply {
            Reply::Nil => lua_pushnil(state),
            Reply::Flag(flag) => lua_pushboolean(state, c_int::from(*flag)),
            Reply::Whole(number) => lua_pushinteger(state, *number as lua_Integer),
            Reply::Number(number) => lua_pushnumber(state, *number),
            Reply::Text(text) => push_text(state, text),
            Reply::List(numbers) => {
                let Ok(length) = c_int::try_from(numbers.len()) else {
                    push_text(state, b"the result is too long for a table");
                    lua_error(state)
                };
                if !is_reused {
                    lua_createtable(state, length, 0);
                }
                let old_length = c_int::try_from(lua_rawlen(state, -1)).unwrap_or(0);
                for (before, &number) in numbers.iter().enumerate() {
                    lua_pushinteger(state, number as lua_Integer);
                    lua_rawseti(state, -2, before as lua_Integer + 1);
                }
                for before in (length..old_length).rev() {
                    lua_pushnil(state);
                    lua_rawseti(state, -2, before as lua_Integer + 1);
                }
            }
            Reply::Fields(fields) => {
                if !is_reused {
                    lua_createtable(state, 0, fields.len() as c_int);
                }
                for (name, field) in fields {
                    push_text(state, name.as_bytes());
                    lua_pushvalue(state, -1);
                    lua_rawget(state, -3);
                    push(state, field);
                    lua_rawset(state, -3);
                }
            }
            Reply::Object(object) => {
                let slot = lua_newuserdata(state, size_of::<Slot>()).cast::<Slot>();
                ptr::write(slot, object.take());
                lua_pushvalue(state, METATABLE);
                lua_setmetatable(state, -2);
            }
        }
    }
}

/// # Safety
///
/// As for [`push`].
pub unsafe fn push_text(state: *mut lua_State, text: &[u8]) {
    // SAFETY: Lua copies the bytes.
    unsafe { lua_pushlstring(state, text.as_ptr().cast(), text.len()) };
}
