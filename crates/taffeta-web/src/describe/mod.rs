//! The engine's descriptions, from the options of the package.

mod cloth;
mod collider;

pub use cloth::{cloth, fabric, wear};
pub use collider::{character, collider, pose};

use crate::options::{Options, assign};
use taffeta::interop::invalid;
use taffeta::{Bind, Dimensions, Mesh, ParticleStart, Particles, Result, Settings, Skin, Weights};

pub fn settings(options: &Options) -> Settings {
    let mut settings = Settings::default();
    assign(&mut settings.gravity, options.tuple("gravity"));
    assign(&mut settings.wind.velocity, options.tuple("wind"));
    assign(&mut settings.wind.gust, options.number("gust"));
    assign(&mut settings.air_density, options.number("airDensity"));
    assign(&mut settings.tick_rate, options.index("tickRate"));
    assign(&mut settings.settle, options.number("settle"));
    settings
}

pub fn mesh(options: &Options) -> Mesh {
    let positions = options.floats("positions").unwrap_or_default();
    let mut mesh = Mesh::new(positions, options.indices("triangles").unwrap_or_default());
    mesh.uvs = options.floats::<[f32; 2]>("uvs").map(|uvs| {
        // The engine refuses an index that is out of range.
        let uv = |vertex: u32| uvs.get(vertex as usize).copied().unwrap_or_default();
        mesh.triangles.iter().map(|triangle| triangle.map(uv)).collect()
    });
    mesh
}

fn skin(options: &Options) -> Option<Skin> {
    let bind = |bind: &Options| Some(Bind::new(bind.index("joint")?, bind.tuple("inverse")?));
    let binds = options.objects("binds").iter().filter_map(bind).collect();
    let weights = options.object("weights")?;
    let each = weights.indices("binds")?.into_iter().zip(weights.floats("shares")?);
    Some(Skin::new(binds, each.map(|(binds, shares)| Weights::new(binds, shares)).collect()))
}

pub fn particles(options: &Options) -> Result<Particles> {
    let is_flat = options.index("dimensions") == Some(2);
    let dimensions = if is_flat { Dimensions::Two } else { Dimensions::Three };
    let start = match options.floats("positions") {
        Some(positions) => {
            let at_rest = || vec![[0.0; 3]; positions.len()];
            let velocities = options.floats("velocities").unwrap_or_else(at_rest);
            ParticleStart::Given { positions, velocities }
        }
        None => ParticleStart::Scattered {
            count: options.index("count").unwrap_or_default(),
            speed: options.tuple("speed").unwrap_or_default(),
            seed: options.index("seed").unwrap_or_default().into(),
        },
    };
    let mut particles = Particles::new(dimensions, start);
    let (radius, half_size) = (options.number("radius"), options.tuple("halfSize"));
    match radius {
        Some(radius @ ..=0.0) => return Err(invalid("radius", radius, "a positive number (m)")),
        Some(radius) if half_size.is_some() => {
            return Err(invalid("radius", radius, "left out where halfSize is given"));
        }
        _ => assign(&mut particles.half_size, half_size.or(radius.map(|radius| [radius; 3]))),
    }
    particles.start_box = options.corners("startBox");
    assign(&mut particles.walls, options.corners("walls"));
    assign(&mut particles.restitution, options.number("restitution"));
    assign(&mut particles.collide, options.flag("collide"));
    assign(&mut particles.mass, options.number("mass"));
    assign(&mut particles.friction, options.number("friction"));
    assign(&mut particles.simulated, options.flag("simulated"));
    Ok(particles)
}
