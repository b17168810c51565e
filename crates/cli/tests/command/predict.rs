//! Saved models and their predictions.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{Folder, column, noise};

const FORMAT_1: &str = include_str!("../data/format-1.json");

#[test]
fn predictions_repeat_those_of_the_fit_in_any_column_order() {
    let folder = Folder::new("repeat");
    let reverse =
        |line: &str| line.rsplit(',').collect::<Vec<_>>().join(";").replace('.', ",") + "\r\n";
    folder
        .write("reversed.csv", folder.read("houses.csv").lines().map(reverse).collect::<String>());
    for (options, name) in [
        ("price", "prediction"),
        ("garden", "probability_yes"),
        ("district", "probability_north"),
        ("garden --loss hinge", "margin_yes"),
    ] {
        folder.succeed(&format!("fit houses.csv --out m.json --scores s.csv --target {options}"));
        let (scores, predicted) =
            (folder.read("s.csv"), folder.succeed("predict m.json - < reversed.csv").out);
        assert_eq!(column(&predicted, name).len(), 240);
        for name in ["line", "prediction", name] {
            assert_eq!(column(&predicted, name), column(&scores, name));
        }
    }
}

#[test]
fn a_model_of_format_1_still_predicts() {
    let folder = Folder::new("format-1");
    folder.write("m.json", FORMAT_1);
    folder.write("d.csv", "ref,side,x\nA,north,1\nB,south,1\nC,west,2\nD,,\n");
    let run = folder.succeed("predict m.json d.csv --keep ref");
    assert_eq!(column(&run.out, "ref"), ["A", "B", "C", "D"]);
    // It was fitted to y = 1 + 2 x + 5 (side = south), where x has the median 3.
    let predictions = column(&run.out, "prediction");
    for (row, truth) in [(0, 3.0), (1, 8.0), (3, 7.0)] {
        assert!((predictions[row].parse::<f64>().unwrap() - truth).abs() < 1e-6, "{predictions:?}");
    }
    assert_eq!(predictions[2], "");
    assert!(run.err.contains("line 4") && run.err.contains("\"west\""), "{}", run.err);
}

#[test]
fn what_cannot_be_predicted_gets_a_message() {
    let folder = Folder::new("messages");
    folder.write("m.json", FORMAT_1);
    folder.write("newer.json", r#"{"format": 2}"#);
    folder.write("cut.json", &FORMAT_1[..FORMAT_1.len() / 2]);
    folder.write("d.csv", "x,sied\n1,north\n");
    folder.assert_fails("predict m.json d.csv", 3, "needs a column \"side\"");
    folder.assert_fails("predict newer.json d.csv", 3, "upgrade");
    folder.assert_fails("predict cut.json d.csv", 3, "damaged");
}

#[test]
fn labels_and_names_stay_text_in_csv() {
    let folder = Folder::new("formulas");
    folder.generate("d.csv", "@id,x,y", 40, |i| {
        format!("+a{i},{},{}", noise(i, 0), if noise(i, 0) > 0.0 { "=1+1" } else { "\"a,b\"" })
    });
    folder.succeed("fit d.csv --target y --out m.json --scores s.csv");
    for csv in [folder.read("s.csv"), folder.succeed("predict m.json d.csv --keep @id").out] {
        assert!(csv.contains(",'=1+1,") && csv.contains(",\"a,b\","));
        assert!([",=", ",+", ",@"].iter().all(|formula| !csv.contains(formula)));
    }
}

#[test]
fn rows_come_out_before_the_input_ends_and_a_closed_pipe_is_no_error() {
    let folder = Folder::new("pipe");
    folder.write("m.json", FORMAT_1);
    let mut child = folder.command("predict m.json -").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // The input never ends, so only the closed pipe can stop the command.
    let feeder = std::thread::spawn(move || {
        input.write_all(b"x,side\n").unwrap();
        while input.write_all("1,north\n".repeat(1000).as_bytes()).is_ok() {}
    });
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "line,prediction");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    feeder.join().unwrap();
}
