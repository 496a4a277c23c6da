rockspec_format = "3.0"
package = "layersim"
version = "0.1.0-1"
-- `luarocks make` builds it from this folder of a checkout.
source = { url = "file://." }
description = {
  summary = "Exact, deterministic line-of-sight interest management on layered grid maps",
  license = "MIT OR Apache-2.0",
}
supported_platforms = { "unix" }
dependencies = { "lua >= 5.1" }
build = {
  type = "make",
  build_pass = false,
  install_variables = { LUA = "$(LUA)", LUADIR = "$(LUADIR)", LIBDIR = "$(LIBDIR)" },
}
