//! The SVG of marks at pixels.

use std::collections::BTreeMap;

use super::{Mark, RIGHT};
use crate::text::markup;

/// Dots in one square of this side are drawn as one, which bounds the size of a chart.
const SQUARE: f64 = 4.0;
/// The opacity of a dot that stands for 1, up to 10, up to 100, and more points.
const OPACITIES: [f64; 4] = [0.6, 0.73, 0.86, 1.0];
/// The room that a label needs.
const LABEL: (f64, f64) = (56.0, 13.0);

type Pixel = (f64, f64);

pub(super) fn draw(mark: Mark, colour: &str, pixels: impl Iterator<Item = Pixel>) -> String {
    if mark == Mark::Dots {
        return dots(colour, pixels);
    }
    let points: String = pixels.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    match mark {
        Mark::Band => format!("<polygon points='{points}' fill='{colour}' opacity='.15'/>"),
        _ => format!(
            "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2' stroke-linejoin='round'/>"
        ),
    }
}

fn dots(colour: &str, pixels: impl Iterator<Item = Pixel>) -> String {
    let mut squares: BTreeMap<(i32, i32), (Pixel, usize)> = BTreeMap::new();
    for (x, y) in pixels {
        squares.entry(((x / SQUARE) as i32, (y / SQUARE) as i32)).or_insert(((x, y), 0)).1 += 1;
    }
    let mut paths = [const { String::new() }; OPACITIES.len()];
    for ((x, y), count) in squares.into_values() {
        let shade = ((count as f64).log10().ceil() as usize).min(paths.len() - 1);
        // A line of no length with round ends is a dot, in a fifth of the bytes of a circle.
        paths[shade] += &format!("M{x:.0} {y:.0}h0");
    }
    let draw = |(path, opacity): (&String, f64)| {
        format!(
            "<path d='{path}' stroke='{colour}' stroke-width='6' stroke-linecap='round' opacity='{opacity}'/>"
        )
    };
    paths.iter().zip(OPACITIES).filter(|(path, _)| !path.is_empty()).map(draw).collect()
}

/// Words beside points, without those that would cover an earlier one.
pub(super) fn labels<'a>(labels: impl Iterator<Item = (Pixel, &'a str)>) -> String {
    let (mut svg, mut starts) = (String::new(), Vec::<Pixel>::new());
    for ((x, y), words) in labels {
        let (at, start, anchor) =
            if x + LABEL.0 > RIGHT { (x - 7.0, x - LABEL.0, "end") } else { (x + 7.0, x, "start") };
        if starts
            .iter()
            .all(|other| (other.0 - start).abs() > LABEL.0 || (other.1 - y).abs() > LABEL.1)
        {
            starts.push((start, y));
            svg += &text((at, y + 4.0), anchor, words);
        }
    }
    format!("<g font-size='11' stroke='#fff' stroke-width='3' paint-order='stroke'>{svg}</g>")
}

pub(super) fn text((x, y): Pixel, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}'>{}</text>", markup(words))
}
