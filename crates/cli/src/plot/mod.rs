//! Small SVG charts of lines and points, whose size does not grow with the number of points.

mod axis;
mod marks;

use self::axis::Axis;
pub use self::axis::Scale;
use crate::text::{clip, markup, number};

/// Colours that colour-blind readers can tell apart (Okabe and Ito's).
pub const PALETTE: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// For what is only context.
pub const GREY: &str = "#a3abb5";

const WIDTH: f64 = 520.0;
/// The frame, in pixels.
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 270.0;
/// The legend is a grid of entries below the axis.
const LEGEND_TOP: f64 = BOTTOM + 60.0;
const LEGEND_COLUMNS: usize = 3;
const LEGEND_CHARACTERS: usize = 21;
const LINE_HEIGHT: f64 = 17.0;

/// How a series is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    /// Dots, darker where many fall together.
    Dots,
    /// The area that the points enclose, lightly filled.
    Band,
}

/// Points that are drawn alike.
struct Series {
    /// What the legend calls it; empty to leave it out of the legend.
    name: String,
    mark: Mark,
    colour: &'static str,
    points: Vec<(f64, f64)>,
}

/// A chart with two axes, which cover all that is drawn.
pub struct Chart {
    title: String,
    x: (String, Scale),
    y: (String, Scale),
    series: Vec<Series>,
    vertical_rules: Vec<f64>,
    horizontal_rules: Vec<f64>,
    labels: Vec<((f64, f64), String)>,
}

impl Chart {
    /// An empty chart with named axes. The title is for screen readers and tooltips.
    pub fn new(title: &str, x: (&str, Scale), y: (&str, Scale)) -> Self {
        let (series, vertical_rules, horizontal_rules, labels) = Default::default();
        Self {
            title: title.to_owned(),
            x: (x.0.to_owned(), x.1),
            y: (y.0.to_owned(), y.1),
            series,
            vertical_rules,
            horizontal_rules,
            labels,
        }
    }

    /// Adds a series above the earlier ones.
    pub fn add(
        &mut self,
        name: &str,
        mark: Mark,
        colour: &'static str,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) {
        self.series.push(Series {
            name: name.to_owned(),
            mark,
            colour,
            points: points.into_iter().collect(),
        });
    }

    /// Adds a dashed line at `x`.
    pub fn rule_at_x(&mut self, x: f64) {
        self.vertical_rules.push(x);
    }

    /// Adds a dashed line at `y`.
    pub fn rule_at_y(&mut self, y: f64) {
        self.horizontal_rules.push(y);
    }

    /// Writes a word beside a point, unless an earlier one is in the way.
    pub fn label(&mut self, point: (f64, f64), text: &str) {
        self.labels.push((point, text.to_owned()));
    }

    /// The chart as an SVG element, which is also a whole SVG file.
    pub fn svg(&self) -> String {
        let points = || self.series.iter().flat_map(|series| series.points.iter().copied());
        let x = Axis::covering(
            points().map(|point| point.0).chain(self.vertical_rules.iter().copied()),
            self.x.1,
            (LEFT, RIGHT),
        );
        let y = Axis::covering(
            points().map(|point| point.1).chain(self.horizontal_rules.iter().copied()),
            self.y.1,
            (BOTTOM, TOP),
        );
        let place = |&(at_x, at_y): &(f64, f64)| x.place(at_x).zip(y.place(at_y));

        let named: Vec<_> = self.series.iter().filter(|series| !series.name.is_empty()).collect();
        let height = LEGEND_TOP - 12.0 + LINE_HEIGHT * named.len().div_ceil(LEGEND_COLUMNS) as f64;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' role='img' font-family='sans-serif' \
             font-size='12' fill='#343b44'><title>{}</title><rect width='100%' height='100%' fill='#fff'/>",
            markup(&self.title)
        );
        svg += &self.frame(&x, &y);
        for series in &self.series {
            svg += &marks::draw(series.mark, series.colour, series.points.iter().filter_map(place));
        }
        svg += &marks::labels(
            self.labels.iter().filter_map(|(point, text)| Some((place(point)?, text.as_str()))),
        );
        svg + &legend(&named) + "</svg>\n"
    }

    /// The grid, the rules, and the names and ticks of the axes.
    fn frame(&self, x: &Axis, y: &Axis) -> String {
        let (vertical, horizontal) = (
            |at: f64| format!("M{at:.1} {TOP}V{BOTTOM}"),
            |at: f64| format!("M{LEFT} {at:.1}H{RIGHT}"),
        );
        let (mut grid, mut words) = (String::new(), String::new());
        for (value, at) in x.ticks() {
            grid += &vertical(at);
            words += &marks::text((at, BOTTOM + 16.0), "middle", &number(value));
        }
        for (value, at) in y.ticks() {
            grid += &horizontal(at);
            words += &marks::text((LEFT - 6.0, at + 4.0), "end", &number(value));
        }
        let mut rules: String =
            self.vertical_rules.iter().filter_map(|&value| x.place(value)).map(vertical).collect();
        rules.extend(
            self.horizontal_rules.iter().filter_map(|&value| y.place(value)).map(horizontal),
        );
        format!(
            "<path d='{grid}' stroke='#e8ebef'/><path d='M{LEFT} {TOP}V{BOTTOM}H{RIGHT}' stroke='{GREY}' fill='none'/>\
             <path d='{rules}' stroke='#59626d' stroke-dasharray='4 4'/>{words}{}<g transform='rotate(-90)'>{}</g>",
            marks::text((LEFT.midpoint(RIGHT), BOTTOM + 36.0), "middle", &self.x.0),
            marks::text((-TOP.midpoint(BOTTOM), 12.0), "middle", &self.y.0),
        )
    }
}

fn legend(named: &[&Series]) -> String {
    let entry = |(k, series): (usize, &&Series)| {
        let x = 30.0 + (k % LEGEND_COLUMNS) as f64 * (RIGHT - 20.0) / LEGEND_COLUMNS as f64;
        let y = LEGEND_TOP + (k / LEGEND_COLUMNS) as f64 * LINE_HEIGHT;
        let name = marks::text((x + 9.0, y), "start", &clip(&series.name, LEGEND_CHARACTERS));
        format!("<circle cx='{x:.0}' cy='{}' r='4.5' fill='{}'/>{name}", y - 4.0, series.colour)
    };
    named.iter().enumerate().map(entry).collect()
}
