//! Files are written whole or not at all, and never over an input.

use std::fs;

use crate::{Folder, column};

const FIT: &str = "fit houses.csv --target price --method erm --lambda 1";

fn assert_no_drafts(folder: &Folder) {
    let mut names = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.find(|name| name.to_string_lossy().starts_with('.')), None);
}

#[test]
fn no_output_overwrites_an_input() {
    let folder = Folder::new("overwrite");
    let before = folder.read("houses.csv");
    fs::hard_link(folder.0.join("houses.csv"), folder.0.join("link.csv")).unwrap();
    for option in ["--out", "--report", "--scores"] {
        for path in ["houses.csv", "../overwrite/houses.csv", "link.csv"] {
            folder.assert_fails(&format!("{FIT} {option} {path}"), 2, "is an input");
        }
    }
    folder.assert_fails("fit - --target price --out houses.csv < houses.csv", 2, "is an input");
    folder.assert_fails(&format!("{FIT} --out a --report ./a"), 2, "two outputs");
    folder.assert_fails(&format!("{FIT} --out nowhere/m.json"), 1, "cannot write");
    folder.succeed(&format!("{FIT} --out m.json"));
    folder.assert_fails("predict m.json houses.csv --out m.json", 2, "is an input");
    folder.assert_fails("predict m.json houses.csv --out houses.csv", 2, "is an input");
    assert_eq!(folder.read("houses.csv"), before);
    assert_no_drafts(&folder);
}

#[test]
fn a_failure_halfway_leaves_the_old_file() {
    let folder = Folder::new("halfway");
    folder.succeed(&format!("{FIT} --columns area --out m.json"));
    folder.generate(
        "d.csv",
        "area",
        50_000,
        |i| if i < 49_999 { "1".into() } else { "oops".into() },
    );
    folder.write("p.csv", "old");
    folder.assert_fails("predict m.json d.csv --out p.csv", 3, "line 50001");
    assert_eq!(folder.read("p.csv"), "old");
    assert_no_drafts(&folder);
}

#[test]
fn the_scores_have_a_row_for_each_row_of_the_file() {
    let folder = Folder::new("scores");
    folder.generate("d.csv", "x,y", 30, |i| {
        if i % 29 == 0 { "NA,1".into() } else { format!("{i},{}", if i == 9 { 99 } else { i }) }
    });
    let scores = folder.succeed("fit d.csv --target y --scores -").out;
    assert_eq!(column(&scores, "row"), (1..=30).map(|row| row.to_string()).collect::<Vec<_>>());
    let flags = column(&scores, "outlier");
    assert_eq!([flags[0], flags[1], flags[9], flags[29]], ["", "false", "true", ""]);
}

#[test]
fn shells_get_completions() {
    let folder = Folder::new("completions");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.succeed(&format!("completions {shell}")).out.contains("fill-missing"));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_fit_and_spares_the_old_model() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new("interrupt");
    let header = (0..60).fold("id".to_owned(), |header, j| header + &format!(",x{j}"));
    folder.generate("d.csv", &header, 3000, |i| {
        (0..60).fold(i.to_string(), |row, j| row + &format!(",{:.3}", crate::noise(i, j)))
    });
    folder.write("m.json", "old");
    let mut child = folder
        .command("fit d.csv --target x0 --loss absolute --folds 3000 --out m.json")
        .spawn()
        .unwrap();
    // The note on the identifier comes just before the fit begins.
    let mut note = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    assert!(note.contains("identifier"), "{note}");
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("m.json"), "old");
    assert_no_drafts(&folder);
}
