//! Reads a fuzzer's bytes as numbers that are often tied, nearly tied, zero or far apart.

use momfit_norm::Group;

/// The bytes that are left. Once they run out, it reads zeros.
pub struct Input<'a> {
    bytes: std::slice::Iter<'a, u8>,
    last: f64,
}

impl<'a> Input<'a> {
    /// Starts at the first byte.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), last: 1.0 }
    }

    /// The next byte.
    pub fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    /// True or false.
    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    /// One of `choices`.
    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    /// A length up to `most`, and no more than there are bytes to fill it.
    pub fn length(&mut self, most: usize) -> usize {
        (usize::from(self.byte()) % (most + 1)).min(self.bytes.len() / 2)
    }

    /// `count` items.
    pub fn list<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| read(self)).collect()
    }

    /// A number from -1 to 1.
    fn fraction(&mut self) -> f64 {
        f64::from(i16::from_le_bytes([self.byte(), self.byte()])) / 32768.0
    }

    /// A number of ordinary size, or a small one.
    pub fn number(&mut self) -> f64 {
        self.last = match self.byte() {
            small @ 0..128 => f64::from(small % 8) - f64::from(small / 8 % 8),
            128..144 => self.last,
            144..160 => -self.last,
            160..176 => self.last * (1.0 + f64::EPSILON),
            176..224 => self.fraction() * 10.0,
            power => self.fraction() * 4f64.powi(227 - i32::from(power)),
        };
        self.last
    }

    /// A power of ten from 1e-280 to 1e280.
    pub fn scale(&mut self) -> f64 {
        10f64.powi((280.0 * self.fraction()) as i32)
    }

    /// Any finite number, but mostly an ordinary one.
    pub fn wild_number(&mut self) -> f64 {
        match self.byte() {
            0..240 => self.number(),
            240..252 => self.number() * self.scale(),
            _ => self.choose(&[1e300, -1e300, f64::MAX, f64::MIN, 5e-324, -0.0]),
        }
    }

    /// 0, a small whole number, or anything from 1e-3 to 1e3.
    pub fn weight(&mut self) -> f64 {
        match self.byte() {
            small @ 0..128 => f64::from((small + 1) % 4),
            _ => 1e3f64.powf(self.fraction()),
        }
    }

    /// `count` weights.
    pub fn weights(&mut self, count: usize) -> Vec<f64> {
        self.list(count, Self::weight)
    }

    /// A number from 0 to 1, both included.
    pub fn share(&mut self) -> f64 {
        f64::from(self.byte()) / 255.0
    }

    /// Up to eight weighted groups of `p` columns.
    pub fn groups(&mut self, p: usize) -> Group {
        let groups = Group::new(&self.list(p, |input| input.byte() % 8));
        let weights = self.weights(groups.groups().len());
        groups.with_weights(weights).expect("there is one weight a group")
    }
}
