//! The report in headless Chromium. `.ci/browser` installs that and runs this.

use std::process::Command;

use crate::Folder;
use crate::report::report_on_markup;

/// Loads a report in a frame, and puts what is wrong with it in its own title.
const INSPECTOR: &str = include_str!("../data/inspector.html");

/// Runs Chromium in the folder, and returns what it prints.
fn chromium(folder: &Folder, arguments: &[&str], page: &str) -> String {
    let mut command = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--hide-scrollbars",
    ]);
    command.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium cannot use its sandbox as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        command.arg("--no-sandbox");
    }
    let home = folder.0.display();
    command
        .arg(format!("--user-data-dir={home}/profile"))
        .args(arguments)
        .arg(format!("file://{home}/{page}"));
    let output = command
        .current_dir(&folder.0)
        .output()
        .expect("Chromium is on the PATH, or named by $CHROMIUM");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn reports_render_whole_on_a_desk_and_on_a_phone() {
    let folder = Folder::new("browser");
    folder.write("inspector.html", INSPECTOR);
    folder.succeed("fit houses.csv --target price --report houses.html");
    report_on_markup(&folder);
    for (name, charts) in [("houses", 3), ("marked", 9)] {
        let dom = chromium(
            &folder,
            &["--allow-file-access-from-files", "--dump-dom"],
            &format!("inspector.html?{name}.html"),
        );
        let verdict =
            dom.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).unwrap().0;
        assert_eq!(verdict, format!("1200: {charts} charts. 390: {charts} charts."));
        chromium(
            &folder,
            &[&format!("--screenshot={name}.png"), "--window-size=1200,1600"],
            &format!("{name}.html"),
        );
        assert!(folder.0.join(format!("{name}.png")).is_file());
    }
}
