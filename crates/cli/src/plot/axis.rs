//! From values to positions along an axis, and its ticks.

/// About this many ticks label an axis.
const TICKS: f64 = 6.0;
/// The share of an axis left free at each end, so that no mark sits on the frame.
const MARGIN: f64 = 0.04;

/// How values are spaced.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Linear,
    /// Values that are not above zero are not drawn.
    Log,
    /// Linear near zero and logarithmic on both sides of it, so that one far outlier does not
    /// flatten the rest.
    SignedLog,
}

impl Scale {
    fn stretch(self, value: f64) -> f64 {
        match self {
            // A quarter, so that the span between any two floats is finite.
            Self::Linear => value / 4.0,
            Self::Log => value.ln(),
            Self::SignedLog => value.abs().ln_1p().copysign(value),
        }
    }

    fn restore(self, stretched: f64) -> f64 {
        let value = match self {
            Self::Linear => stretched * 4.0,
            Self::Log => stretched.exp().max(f64::MIN_POSITIVE),
            Self::SignedLog => stretched.abs().exp_m1().copysign(stretched),
        };
        value.clamp(f64::MIN, f64::MAX)
    }
}

/// An axis that covers some values, between two pixels.
pub(super) struct Axis {
    scale: Scale,
    stretched: (f64, f64),
    pixels: (f64, f64),
}

impl Axis {
    pub fn covering(values: impl Iterator<Item = f64>, scale: Scale, pixels: (f64, f64)) -> Self {
        let drawn = values.map(|value| scale.stretch(value)).filter(|value| value.is_finite());
        let (low, high) = drawn
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let size = low.abs().max(high.abs());
        let margin = if high - low > 1e-3 * size {
            MARGIN * (high - low)
        } else if size > 0.0 {
            1e-2 * size
        } else {
            0.25
        };
        Self { scale, stretched: (low - margin, high + margin), pixels }
    }

    /// The pixel of a value, if it can be drawn.
    pub fn place(&self, value: f64) -> Option<f64> {
        let ((low, high), (first, last)) = (self.stretched, self.pixels);
        Some(first + (last - first) * ((self.scale.stretch(value) - low) / (high - low)))
            .filter(|pixel| pixel.is_finite())
    }

    /// Round values with their pixels.
    pub fn ticks(&self) -> Vec<(f64, f64)> {
        let (low, high) =
            (self.scale.restore(self.stretched.0), self.scale.restore(self.stretched.1));
        let mut ticks = Vec::new();
        if self.scale != Scale::Linear {
            // The roundest values get the first pick of the room.
            let least = if self.scale == Scale::Log { -307 } else { 0 };
            let sizes = [1.0, 3.0]
                .into_iter()
                .flat_map(|digit| (least..=308).map(move |power| digit * 10f64.powi(power)));
            let room = (self.pixels.1 - self.pixels.0).abs() / (2.2 * TICKS);
            for value in [0.0]
                .into_iter()
                .chain(sizes.flat_map(|size| [size, -size]))
                .filter(|value| (low..=high).contains(value))
            {
                let is_free = |pixel: &f64| {
                    ticks.iter().all(|(_, other): &(f64, f64)| (pixel - other).abs() > room)
                };
                ticks.extend(self.place(value).filter(is_free).map(|pixel| (value, pixel)));
            }
        }
        if ticks.len() > 2 {
            return ticks;
        }
        let rough = high / TICKS - low / TICKS;
        let power = 10f64.powf(rough.log10().floor());
        let step = power
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|digit| digit * power >= 0.8 * rough)
                .unwrap_or(10.0);
        let values = (0..2 * TICKS as u32).map(|k| ((low / step).ceil() + f64::from(k)) * step);
        values
            .filter(|&value| value <= high)
            .filter_map(|value| Some((value, self.place(value)?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64], scale: Scale) -> Vec<f64> {
        let axis = Axis::covering(values.iter().copied(), scale, (0.0, 400.0));
        let mut ticks: Vec<f64> = axis.ticks().into_iter().map(|(value, _)| value).collect();
        ticks.sort_by(f64::total_cmp);
        ticks
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(ticks(&[0.3, 9.9], Scale::Linear), [0.0, 2.0, 4.0, 6.0, 8.0, 10.0]);
        assert_eq!(ticks(&[1.0, 100.0], Scale::Log), [1.0, 3.0, 10.0, 30.0, 100.0]);
    }

    #[test]
    fn any_values_have_a_few_ticks() {
        for scale in [Scale::Linear, Scale::Log, Scale::SignedLog] {
            for values in
                [&[][..], &[0.0], &[5.0], &[f64::MIN, f64::MAX], &[1e-200, 2e-200], &[-3.0, 1e300]]
            {
                assert!((1..=16).contains(&ticks(values, scale).len()), "{values:?}");
            }
        }
    }
}
