//! The report as text. `browser.rs` looks at it as a page.

use crate::{Folder, noise};

/// Writes `marked.html`, for a table whose names, categories and labels are all markup.
pub fn report_on_markup(folder: &Folder) {
    folder.generate(
        "marked.csv",
        "<script>alert(1)</script>,\"'><img src=x>\",</title><b>y",
        90,
        |i| {
            let label = ["<u>low", "</svg><u>mid", "&amp;high"]
                [((noise(i, 0) + 0.3 * noise(i, 1) + 1.3) * 1.15) as usize];
            format!("{},{},{label}", noise(i, 0), ["<b>a", "<b>b"][i % 2])
        },
    );
    folder.succeed("fit marked.csv --target </title><b>y --report marked.html");
}

#[test]
fn the_page_has_every_part_and_needs_nothing_else() {
    let folder = Folder::new("report");
    for (options, charts) in [("", 3), ("--method mom", 3), ("--method erm --lambda 1", 2)] {
        folder.succeed(&format!("fit houses.csv --target price --report r.html {options}"));
        let page = folder.read("r.html");
        assert_eq!(page.matches("<svg").count(), charts, "{options}");
        for part in [
            "Coefficients",
            "non-robust",
            "Path",
            "Cross-validation",
            "Residuals against leverage",
            "Suspect rows",
        ] {
            assert!(page.contains(part), "{part}");
        }
        assert!(["<script", "src=", "href='http", "NaN"].iter().all(|word| !page.contains(word)));
    }
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::new("markup");
    report_on_markup(&folder);
    let page = folder.read("marked.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("&amp;amp;high"));
    assert!(["<script", "<img", "<b>", "<u>"].iter().all(|tag| !page.contains(tag)));
}

#[test]
fn the_page_stays_small_on_many_rows() {
    let folder = Folder::new("many-rows");
    folder.generate("d.csv", "a,b,y", 100_000, |i| {
        format!(
            "{:.3},{:.3},{:.3}",
            1.0 / noise(i, 0),
            noise(i, 1),
            noise(i, 1) + 1.0 / noise(i, 2)
        )
    });
    folder.succeed("fit d.csv --target y --report r.html");
    assert!(folder.read("r.html").len() < 200_000);
}
