//! Where Lua calls in. Each function returns `true` and its results, or `false` and a message.
//!
//! A table of results is put into the call's last argument, if that is a table too.

use std::ffi::c_int;

use layersim_bindings::{Error, Result, VERSION, catch_panic};
use mlua_sys::*;

use crate::call::Call;
use crate::object::Object;
use crate::stack::{Stack, push, push_text};
use crate::value::{Replies, Reply};
use crate::{map, planner, world};

/// The upvalues after `stack::METATABLE`: [`push_replies`], and the function's number.
const PUSHER: c_int = lua_upvalueindex(2);
const NUMBER: c_int = lua_upvalueindex(3);

fn functions() -> impl Iterator<Item = &'static map::Function> {
    map::FUNCTIONS.iter().chain(world::FUNCTIONS)
}

fn methods() -> impl Iterator<Item = &'static world::Method> {
    world::METHODS.iter().chain(planner::METHODS)
}

fn dispatch(number: usize, call: &mut Call) -> Result<Replies> {
    if let Some((_, function)) = functions().nth(number) {
        return function(call);
    }
    let method = methods().nth(number - functions().count());
    call.with_object(|object, call| match (object, method) {
        (Object::World(world), Some((_, method))) => method(world, call),
        _ => Err(Error::argument("this is no world")),
    })
}

/// What `require "layersim.core"` calls.
///
/// # Safety
///
/// Only Lua calls it.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn luaopen_layersim_core(state: *mut lua_State) -> c_int {
    let (library, metatable, pusher) = (1, 2, 3);
    // SAFETY: nothing here has a destructor, and it takes 8 of the stack's 20 free places.
    unsafe {
        // 5.4 and 5.5 have the same symbols, but number their upvalues differently.
        #[cfg(not(feature = "luajit"))]
        if lua_version(state) != if cfg!(feature = "lua55") { 505.0 } else { 504.0 } {
            push_text(state, b"layersim was built for another version of Lua");
            lua_error(state);
        }
        lua_settop(state, 0);
        lua_newtable(state);
        lua_newtable(state);
        lua_pushvalue(state, metatable);
        lua_pushcclosure(state, push_replies, 1);
        let names = functions().map(|it| it.0).chain(methods().map(|it| it.0));
        for (number, name) in names.enumerate() {
            push_text(state, name.as_bytes());
            lua_pushvalue(state, metatable);
            lua_pushvalue(state, pusher);
            lua_pushinteger(state, number as lua_Integer);
            lua_pushcclosure(state, enter, 3);
            lua_rawset(state, library);
        }
        lua_getfield(state, library, c"close".as_ptr());
        lua_setfield(state, metatable, c"__gc".as_ptr());
        lua_pushboolean(state, 0);
        lua_setfield(state, metatable, c"__metatable".as_ptr());
        push_text(state, VERSION.as_bytes());
        lua_setfield(state, library, c"version".as_ptr());
        lua_settop(state, library);
    }
    1
}

unsafe extern "C-unwind" fn enter(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls it, with the upvalues above. Nothing raises an error while `replies` lives,
    // except under `lua_pcall`.
    unsafe {
        let (arguments, number) = (lua_gettop(state), lua_tointeger(state, NUMBER) as usize);
        let outcome = catch_panic(|| dispatch(number, &mut Call::new(Stack::new(state))));
        lua_settop(state, arguments);
        lua_pushboolean(state, c_int::from(outcome.is_ok()));
        let mut replies = outcome.unwrap_or_else(|error| vec![Reply::text(error)]);
        if replies.is_empty() {
            return 1;
        }
        lua_pushvalue(state, PUSHER);
        lua_pushlightuserdata(state, (&raw mut replies).cast());
        lua_pushvalue(state, arguments.max(1));
        let status = lua_pcall(state, 2, LUA_MULTRET, 0);
        drop(replies);
        if status != LUA_OK {
            lua_error(state);
        }
        lua_gettop(state) - arguments
    }
}

/// Takes a pointer to some [`Replies`], and a value for the first of them to fill.
unsafe extern "C-unwind" fn push_replies(state: *mut lua_State) -> c_int {
    // SAFETY: only `enter` calls it, whose replies are few and outlive the call.
    unsafe {
        let replies = &mut *lua_touserdata(state, 1).cast::<Replies>();
        for reply in replies.iter_mut() {
            push(state, reply);
            lua_pushnil(state);
        }
        lua_pop(state, 1);
        replies.len() as c_int
    }
}
