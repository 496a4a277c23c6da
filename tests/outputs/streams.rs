//! Devices, pipes and the files that a shell has opened are written to, and never replaced.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::contents;
use crate::support::{Folder, Ran, YARD};

/// In `script`, `$0` is the program.
pub fn shell(folder: &Folder, script: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_layersim")]).current_dir(folder.path());
    shell.output().unwrap().into()
}

#[test]
fn an_output_that_the_shell_appends_to_a_log_is_appended() {
    let folder = Folder::with(YARD);
    let stats = folder.run("run s.toml --stats -").exits(0).out;
    for flags in [
        "/dev/stdout >> log",
        "- >> log",
        "log >> log",
        "/dev/fd/1 >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/7 7>> log",
    ] {
        folder.write("log", "before\n");
        shell(&folder, &format!("\"$0\" run s.toml --stats {flags}")).exits(0);
        assert_eq!(folder.read("log"), format!("before\n{stats}"), "{flags}");
    }
}

#[test]
fn every_command_appends_its_output_and_no_summary() {
    let folder = Folder::with(YARD);
    folder.run("run s.toml --record r").exits(0);
    folder.run("sweep s.toml --save all").exits(0);
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    for writer in [
        "run s.toml --trace",
        "replay r --stats",
        "recover r --output",
        "view r --output",
        "sweep --merge all --csv",
    ] {
        folder.write("log", "before\n");
        shell(&folder, &format!("\"$0\" {writer} alone && \"$0\" {writer} /dev/stdout >> log"))
            .exits(0);
        assert!(read("log") == [b"before\n", &*read("alone")].concat(), "{writer}");
    }
    shell(&folder, "\"$0\" bench s.toml --csv /dev/stdout >> log").exits(0);
    assert!(folder.read("log").starts_with("before\n") && folder.read("log").contains("metric,"));
    shell(&folder, "\"$0\" run s.toml --record /dev/stdout > copy && \"$0\" diff r copy").exits(0);
}

#[test]
fn standard_output_is_no_way_round_the_refusals() {
    let folder = Folder::with(YARD);
    folder.write("log", "before\n");
    let before = contents(&folder);
    for (flags, words) in [
        ("--stats /dev/stdout >> s.toml", "would overwrite"),
        ("--stats - >> s.toml", "would overwrite"),
        ("--trace - --stats log >> log", "would both write"),
    ] {
        shell(&folder, &format!("\"$0\" run s.toml {flags}")).exits(2).says(words);
    }
    assert!(contents(&folder) == before);
}

#[test]
fn outputs_may_share_a_device() {
    let folder = Folder::with(YARD);
    folder.run("run s.toml --record /dev/null --trace /dev/null --stats /dev/null").exits(0);
    folder.run("bench s.toml --save /dev/null --html /dev/null").exits(0);
    let both = "run s.toml --trace /dev/stdout --stats /dev/stdout";
    let piped = folder.run(both).exits(0).out;
    shell(&folder, &format!("\"$0\" {both} > log")).exits(0);
    assert!(piped.contains("{\"tick\":12,") && piped.contains("\n12,player,"));
    assert!(piped.starts_with(&folder.read("log")) && folder.read("log").contains("\n12,player,"));
}

#[test]
fn a_named_pipe_is_opened_once() {
    let folder = Folder::with(YARD);
    let script = "mkfifo a b; \"$0\" bench s.toml --save a --csv b > /dev/null & cat a b";
    let text = shell(&folder, script).exits(0).out;
    assert!(text.starts_with("{\"format\"") && text.contains("\nmetric,value,unit\n"));
}

#[test]
fn a_new_file_gets_the_usual_permissions_and_an_older_one_keeps_its_own() {
    let folder = Folder::with(YARD);
    let script = "umask 022; touch old; chmod 640 old; \"$0\" run s.toml --trace old --stats new";
    shell(&folder, script).exits(0);
    let mode = |name| folder.path().join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old"), mode("new")], [0o640, 0o644]);
}
