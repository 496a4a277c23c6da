//! Writes `layersim.h` and C#'s `Native.g.cs` from the Rust source. In this folder, run
//! `cargo run --example generate`.

use std::error::Error;

const MODULES: [&str; 8] =
    ["status", "values", "handles", "map", "world", "results", "send", "record"];

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let mut c = cbindgen::Builder::new().with_config(cbindgen::Config::from_file("cbindgen.toml")?);
    let mut csharp = csbindgen::Builder::default();
    for source in MODULES.map(|module| format!("../src/{module}.rs")) {
        c = c.with_src(&source);
        csharp = csharp.input_extern_file(&source);
    }
    c.generate()?.write_to_file("../include/layersim.h");
    csharp
        .csharp_namespace("Layersim.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("layersim")
        // Unity has no function pointers.
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("LAYERSIM_"))
        .generate_csharp_file("../../csharp/Layersim/Interop/Native.g.cs")
}
