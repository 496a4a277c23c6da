# make install LUA=lua5.4 builds the module for that interpreter's version, and installs it.
LUA = lua
PREFIX = /usr/local
LUADIR = $(PREFIX)/share/lua/$(VERSION)
LIBDIR = $(PREFIX)/lib/lua/$(VERSION)
BUILD_PROFILE ?= release
CARGO_TARGET_DIR ?= ../../target

VERSION := $(shell "$(LUA)" -e 'print((_VERSION:match("[%d.]+")))')
FEATURE := $(shell "$(LUA)" -e 'print(jit and "luajit" or (_VERSION:lower():gsub("%W", "")))')
SUFFIX := $(if $(filter Darwin,$(shell uname)),dylib,so)
BUILT = $(CARGO_TARGET_DIR)/$(if $(filter dev,$(BUILD_PROFILE)),debug,$(BUILD_PROFILE))/liblayersim_lua.$(SUFFIX)

# LuaRocks passes its own, for which cargo would build the engine again.
unexport CC

.PHONY: build install

build:
	$(if $(filter lua54 lua55 luajit,$(FEATURE)),,$(error LUA=$(LUA) is not Lua 5.4, 5.5 or LuaJIT))
	cargo build --locked --target-dir "$(CARGO_TARGET_DIR)" --profile $(BUILD_PROFILE) -p layersim-lua \
	  --no-default-features --features layersim-lua/$(FEATURE) $(CARGO_FLAGS)

install: build
	install -d "$(LUADIR)" "$(LIBDIR)/layersim"
	install -m 644 layersim.lua "$(LUADIR)"
	install -m 755 "$(BUILT)" "$(LIBDIR)/layersim/core.so"
