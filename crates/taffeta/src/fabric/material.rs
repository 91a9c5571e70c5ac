//! What a cloth is made of.

use crate::error::{self, Result};

/// A fabric, in the units that textile testing uses.
///
/// The presets are representative: measurements of one kind of fabric differ many times over.
/// `docs/accuracy.md` gives each value's source. Their `bend` is fitted to published drape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fabric {
    /// In kg/m².
    pub density: f32,
    /// Tension over strain along the warp, and along the weft, in N/m.
    pub stretch: [f32; 2],
    /// Shear force a length over the shear angle, in N/m.
    pub shear: f32,
    /// Bending rigidity, in N·m.
    pub bend: f32,
    /// How long stretch, shear and folds lag behind the forces on them, in s. It calms a cloth's
    /// changes of shape, and leaves its fall and spin alone.
    pub internal_damping: f32,
    /// The drag coefficient, face on to the air; 1.2 in all presets.
    pub drag: f32,
    /// The lift coefficient. At an angle α to the air, lift goes with `lift · sin α · cos α` and
    /// drag with `drag · sin² α`, so equal values push straight along the normal.
    pub lift: f32,
}

impl Fabric {
    /// Light and fluid.
    pub const SILK: Self = Self::woven(0.083, [774.0, 1790.0], 103.0, 1.7e-6);
    /// A shirting cotton.
    pub const COTTON: Self = Self::woven(0.104, [2800.0, 4500.0], 194.0, 1.1e-5);
    /// Heavy, with soft folds.
    pub const WOOL: Self = Self::woven(0.481, [2930.0, 2840.0], 475.0, 2.5e-5);
    /// Heavy and stiff.
    pub const DENIM: Self = Self::woven(0.400, [3160.0, 5960.0], 1620.0, 6.0e-5);
    /// Garment leather, 0.75 mm thick.
    pub const LEATHER: Self = Self::woven(0.600, [58_000.0, 58_000.0], 22_000.0, 4.0e-5);

    /// The presets, by name.
    pub const PRESETS: &[(&str, Self)] = &[
        ("silk", Self::SILK),
        ("cotton", Self::COTTON),
        ("wool", Self::WOOL),
        ("denim", Self::DENIM),
        ("leather", Self::LEATHER),
    ];

    const fn woven(density: f32, stretch: [f32; 2], shear: f32, bend: f32) -> Self {
        Self { density, stretch, shear, bend, internal_damping: 0.01, drag: 1.2, lift: 1.2 }
    }

    /// The preset of this name, in any case.
    pub fn preset(name: &str) -> Option<Self> {
        let found = Self::PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(name));
        found.map(|preset| preset.1)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        error::positive("density", self.density, "kg/m²")?;
        let weighable = (1e-6..=1e6).contains(&self.density);
        error::require(weighable, "density", self.density, "from 1e-6 to 1e6 (kg/m²)")?;
        self.stretch.iter().try_for_each(|&along| error::positive("stretch", along, "N/m"))?;
        error::not_negative("shear", self.shear, "N/m")?;
        error::not_negative("bend", self.bend, "N·m")?;
        error::not_negative("internal_damping", self.internal_damping, "s")?;
        error::within("drag", self.drag, 0.0..=10.0)?;
        error::within("lift", self.lift, 0.0..=10.0)
    }

    /// In N/m.
    pub(super) fn stiffer_way(&self) -> f32 {
        self.stretch[0].max(self.stretch[1])
    }

    /// The stiffness of its stiffest in-plane deformation, in N/m.
    pub(super) fn stiffest(&self) -> f64 {
        let [warp, weft] = self.stretch.map(f64::from);
        warp.max(weft).max(2.0 * f64::from(self.shear))
    }

    /// Its internal damping in its plane. A dashpot by itself would be unstable in a substep, so it is
    /// in series with a spring, beside the fabric's own (a standard linear solid).
    pub(super) fn creep(&self) -> CreepLaw {
        /// That spring, over the fabric's own. It costs 22% more substeps.
        const STIFFEST_SPRING: f64 = 0.5;
        /// In s. A shorter lag gets a weaker spring, which costs less.
        const SHORTEST_TIME: f64 = 0.01;
        let lag = f64::from(self.internal_damping);
        let time = (lag / STIFFEST_SPRING).max(SHORTEST_TIME);
        CreepLaw { stiffening: 1.0 + lag / time, time }
    }

    /// The strain that a tension of 1 N/m gives along the warp, the weft or the bias, whichever
    /// yields most.
    pub(super) fn compliance(&self) -> f64 {
        let [warp, weft] = self.stretch.map(|along| f64::from(along).recip());
        warp.max(weft).max((warp + weft + f64::from(self.shear).recip()) / 4.0)
    }
}

pub(super) struct CreepLaw {
    /// The stiffness against a sudden stretch, over that against a lasting one.
    pub stiffening: f64,
    /// How long the difference takes to relax, in s.
    pub time: f64,
}

impl Default for Fabric {
    fn default() -> Self {
        Self::COTTON
    }
}
