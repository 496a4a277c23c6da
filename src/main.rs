//! The `layersim` program.

fn main() -> std::process::ExitCode {
    layersim::cli::main()
}
