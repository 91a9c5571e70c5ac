//! The host's state as one run of doubles. The same walk over it saves and loads, so the two
//! cannot disagree. The order of that walk is part of the format.

use bytemuck::Pod;

/// Nothing that a world takes is larger, and the square of this is still a float.
const LARGEST: f64 = 1e18;

pub(crate) struct Tape {
    pub numbers: Vec<f64>,
    /// How many were loaded; `None` while saving.
    loaded: Option<usize>,
    is_sound: bool,
    /// Whether it loads any number of zeros.
    is_blank: bool,
}

impl Tape {
    pub fn saving() -> Self {
        Self { numbers: Vec::new(), loaded: None, is_sound: true, is_blank: false }
    }

    pub fn loading(numbers: Vec<f64>) -> Self {
        Self { numbers, loaded: Some(0), ..Self::saving() }
    }

    /// In place of an entry that an earlier release did not write.
    pub fn zeros() -> Self {
        Self { is_blank: true, ..Self::loading(Vec::new()) }
    }

    /// Whether all was loaded, and made sense.
    pub fn is_spent(&self) -> bool {
        self.is_sound && self.loaded == Some(self.numbers.len())
    }

    pub fn require(&mut self, holds: bool) {
        self.is_sound &= holds;
    }

    fn number(&mut self, value: f64, largest: f64) -> f64 {
        if self.is_blank {
            return 0.0;
        }
        let Some(loaded) = &mut self.loaded else {
            self.numbers.push(value);
            return value;
        };
        let next = self.numbers.get(*loaded).filter(|number| number.abs() <= largest).copied();
        *loaded += 1;
        self.require(next.is_some());
        next.unwrap_or(value)
    }

    /// Things that are made of doubles.
    pub fn doubles<T: Pod>(&mut self, things: &mut [T]) {
        for value in bytemuck::cast_slice_mut::<T, f64>(things) {
            *value = self.number(*value, LARGEST);
        }
    }

    pub fn double<T: Pod>(&mut self, thing: &mut T) {
        self.doubles(std::slice::from_mut(thing));
    }

    /// Things that are made of floats.
    pub fn floats<T: Pod>(&mut self, things: &mut [T]) {
        for value in bytemuck::cast_slice_mut::<T, f32>(things) {
            *value = self.number((*value).into(), f32::MAX.into()) as f32;
        }
    }

    /// A whole number below a limit.
    pub fn count(&mut self, value: u64, limit: u64) -> u64 {
        let number = self.number(value as f64, LARGEST);
        let is_count = (number as u64) < limit && (number as u64) as f64 == number;
        self.require(is_count);
        if is_count { number as u64 } else { value }
    }

    /// That of a list, of at most this many items. None is loaded that the rest of the tape could not fill.
    pub fn length(&mut self, value: usize, most: u64) -> usize {
        let left = self.loaded.map_or(u64::MAX, |at| self.numbers.len().saturating_sub(at) as u64);
        self.count(value as u64, left.min(most + 1)) as usize
    }

    pub fn flag(&mut self, value: bool) -> bool {
        self.count(value.into(), 2) == 1
    }

    /// A place in a list of this length, or none.
    pub fn choice(&mut self, value: Option<usize>, len: usize) -> Option<usize> {
        let number = self.count(value.map_or(0, |at| at as u64 + 1), len as u64 + 1);
        (number as usize).checked_sub(1)
    }

    /// Something that may not be there. `blank` makes one to load into.
    pub fn optional<T>(
        &mut self,
        value: &mut Option<T>,
        blank: impl FnOnce() -> T,
        walk: impl FnOnce(&mut T, &mut Self),
    ) {
        if self.flag(value.is_some()) {
            walk(value.get_or_insert_with(blank), self);
        } else {
            *value = None;
        }
    }
}
