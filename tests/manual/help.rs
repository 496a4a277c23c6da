//! `--help`, completions, colour and the demo.

use std::process::Command;

use crate::PROGRAM;

fn output(arguments: &[&str]) -> String {
    let output = Command::new(PROGRAM).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn commands() -> Vec<String> {
    let help = output(&["--help"]);
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next()).filter(|name| *name != "help");
    let names: Vec<String> = names.map(String::from).collect();
    assert!(names.len() > 10, "{help}");
    names
}

#[test]
fn each_command_has_examples_whose_flags_exist() {
    for command in commands() {
        let help = output(&[&command, "--help"]);
        let (usage, examples) = help.split_once("\nExample").expect(&command);
        let own = format!("layersim {command}");
        let examples: Vec<&str> = examples.lines().filter(|line| line.contains(&own)).collect();
        assert!(!examples.is_empty(), "{help}");
        for flag in
            examples.iter().flat_map(|line| line.split(' ')).filter(|word| word.starts_with("--"))
        {
            assert!(usage.split_whitespace().any(|word| word == flag), "{command} has no {flag}");
        }
    }
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = output(&["completions", shell]);
        commands()
            .iter()
            .for_each(|command| assert!(script.contains(command), "{shell}: {command}"));
    }
}

#[test]
fn no_color_turns_colour_off() {
    let has_colour = |no_color| {
        let mut command = Command::new(PROGRAM);
        let output =
            command.arg("--help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([has_colour(""), has_colour("1")], [true, false]);
}

#[test]
fn the_demo_runs_in_an_empty_folder_and_leaves_it_empty() {
    let folder = tempfile::tempdir().unwrap();
    let mut demo = Command::new(PROGRAM);
    let output =
        demo.args(["demo", "--ticks", "2", "--json"]).current_dir(&folder).output().unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((summary["ticks"].as_u64(), summary["entities"].as_u64()), (Some(2), Some(5000)));
    assert!(summary["leaves"].as_u64() > Some(0));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
